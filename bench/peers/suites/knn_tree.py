"""Exact k-NN in 2 to 10 dimensions."""

import numpy as np

from harness import THREADS, TYPES, Row, best_time, shape_name
from knn_peers import SCANS, TREES, Contest

# Points, columns and queries.
SHAPES = [(10_000, 2, 10_000), (10_000, 3, 10_000), (10_000, 10, 4_000), (100_000, 5, 10_000),
          (200_000, 8, 4_000), (1_000_000, 3, 50_000), (1_000_000, 10, 1_000)]


def run(quick):
    generator = np.random.default_rng(1)
    for rows, cols, count in [(2000, 3, 500)] if quick else SHAPES:
        points, queries = generator.normal(size=(rows, cols)), generator.normal(size=(count, cols))
        for type_name, kind in TYPES.items():
            contest = Contest(points.astype(kind), queries.astype(kind), TREES + SCANS)
            name = f"{shape_name(rows, cols)} {type_name}"
            for k in (1, 10, 100):
                for threads, ours, peers, _ in contest.compare(k):
                    yield Row("k-NN, 2 to 10 columns: a query in a batch", f"{name}, k = {k}", threads, ours, peers)
                    if threads == 1:  # nanoflann's batch is a loop of single queries
                        yield Row("k-NN, 2 to 10 columns: a query alone", f"{name}, k = {k}", 1,
                                  contest.ours("singly", k=k), {"nanoflann": peers["nanoflann"]})
            for threads in THREADS:
                peers = {}
                for peer, build, seconds, _ in contest.indexes[: len(TREES)]:
                    if threads > 1 and peer == "nanoflann":  # the others build on one thread
                        seconds = min(seconds, best_time(lambda: build(contest.points, threads), threads, 0.05)[0])
                    peers[peer] = min(seconds, peers.get(peer, seconds))
                yield Row("k-NN, 2 to 10 columns: building", name, threads, contest.ours("build", threads), peers)
