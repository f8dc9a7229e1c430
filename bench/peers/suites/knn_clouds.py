"""Exact k-NN on simulated laser scans, queried in the order of a second scan."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Row, shape_name
from knn_peers import Contest, Native
from numpy.typing import NDArray

Points = NDArray[np.float64]


def cast(origins: Points, azimuths: Points, elevations: Points, boxes: Points, noise: float, seed: int) -> Points:
    """Where each ray first meets the inside of the first box or the outside of another. A box is two corners."""
    rays = np.column_stack([np.cos(elevations) * np.cos(azimuths), np.cos(elevations) * np.sin(azimuths),
                            np.sin(elevations)])
    ranges = np.full(len(rays), np.inf)
    for number, (low, high) in enumerate(boxes):
        ends = (low - origins) / rays, (high - origins) / rays
        enter, leave = np.minimum(*ends).max(axis=1), np.maximum(*ends).min(axis=1)
        ranges = leave if number == 0 else np.where((enter > 0) & (enter < leave), np.minimum(ranges, enter), ranges)
    ranges = ranges + noise * np.random.default_rng(seed).normal(size=len(rays))
    return np.asarray(origins + ranges[:, None] * rays)


def furnished(walls: list[list[float]], count: int, size: list[float]) -> Points:
    """The walls, and boxes of about `size` on the floor, clear of the scanner's path along y = 0."""
    generator = np.random.default_rng(1)
    low, high = np.array(walls)
    corners = generator.uniform(low, high, (count, 3)) * [1, 1, 0]
    boxes = np.stack([corners, corners + size * generator.uniform(0.6, 1.4, (count, 3))], axis=1)
    return np.concatenate([[walls], boxes[(boxes[:, 0, 1] > 0.5) | (boxes[:, 1, 1] < -0.5)]])


def room(rows: int, shift: float, seed: int) -> Points:
    """A scanner on a tripod, which sweeps a vertical line at a time."""
    side = int(np.sqrt(rows / 2))
    line, step = np.divmod(np.arange(rows), side)
    return cast(np.array([[shift, shift, 1.5]]), 0.01 + shift + 2 * np.pi * line * side / rows,
                -1.01 + 2.4 * step / side, furnished([[-4, -3, 0], [5, 3.5, 3]], 16, [1, 0.6, 0.9]), 0.002, seed)


def street(rows: int, shift: float, seed: int) -> Points:
    """A spinning scanner of 64 beams on a car, which moves 2 m in each turn of 100,000 points."""
    firing, beam = np.divmod(np.arange(rows), 64)
    turns = firing * 64 / 100_000
    origins = np.column_stack([shift + 2 * turns, np.full(rows, shift), np.full(rows, 1.8)])
    return cast(origins, 0.01 + shift + 2 * np.pi * turns, -0.431 + 0.0075 * beam,
                furnished([[-60, -7, 0], [80, 9, 50]], 24, [4.4, 1.8, 1.5]), 0.02, seed)


def run(quick: bool) -> Iterator[Row]:
    rows = 2000 if quick else 1_000_000
    for name, scan in (("room", room), ("street", street)):
        points, queries = scan(rows, 0, 1).astype(np.float32), scan(rows, 0.03, 2)[: rows // 4].astype(np.float32)
        contest = Contest(points, queries, [("nanoflann", partial(Native, "nanoflann", leaf)) for leaf in (10, 32)])
        case = f"{name}, {shape_name(rows, 3)} float"
        for k in (1, 12):
            for threads, ours, peers, _ in contest.compare(k):
                yield Row("k-NN on point clouds: a query in a batch", f"{case}, k = {k}", threads, ours, peers)
                if threads == 1:
                    yield Row("k-NN on point clouds: a query alone", f"{case}, k = {k}", 1,
                              contest.ours("singly", k=k), peers)
        yield Row("k-NN on point clouds: building", case, 1, contest.ours("build"),
                  {"nanoflann": min(seconds for _, _, seconds, _ in contest.indexes)})
