"""Exact k-NN in 16 to 256 dimensions."""

import numpy as np

from harness import TYPES, Row, shape_name
from knn_peers import SCANS, Contest

# Points, columns and queries.
SHAPES = [(10_000, 16, 10_000), (100_000, 16, 2_000), (20_000, 64, 4_000), (10_000, 256, 3_000),
          (50_000, 256, 1_000)]


def run(quick):
    generator = np.random.default_rng(2)
    for rows, cols, count in [(2000, 16, 500)] if quick else SHAPES:
        points, queries = generator.normal(size=(rows, cols)), generator.normal(size=(count, cols))
        for type_name, kind in TYPES.items():
            contest = Contest(points.astype(kind), queries.astype(kind), SCANS)
            for k in (1, 10, 100):
                for threads, ours, peers, _ in contest.compare(k):
                    yield Row("k-NN, 16 to 256 columns: a query in a batch",
                              f"{shape_name(rows, cols)} {type_name}, k = {k}", threads, ours, peers)
