"""The k-NN peers behind one interface, and the comparison that both k-NN suites make."""

import ctypes
from functools import partial

import faiss
import numpy as np
from pykdtree.kdtree import KDTree as PykdTree
from scipy.spatial import KDTree as ScipyTree
from sklearn.neighbors import NearestNeighbors

from harness import THREADS, Case, best_time, native, pointer

# A builder takes (points, threads) and returns search(queries, k, threads), which gives the rows.


class Native:
    def __init__(self, name, setting, points, threads):
        build = getattr(native("knn"), f"{name}_build")
        build.restype = ctypes.c_void_p
        self.points = points
        self.index = ctypes.c_void_p(build(points.itemsize, pointer(points), *points.shape, setting, threads))

    def __call__(self, queries, k, threads):
        rows, distances = (np.empty((len(queries), k), kind) for kind in (np.uint32, queries.dtype))
        native("knn").search(self.index, pointer(queries), len(queries), k, threads, pointer(rows), pointer(distances))
        return rows

    def __del__(self):
        native("knn").release(self.index)


def pykdtree(leaf, points, threads):
    tree = PykdTree(points, leafsize=leaf)
    return lambda queries, k, threads: tree.query(queries, k)[1]


def scipy(leaf, points, threads):
    tree = ScipyTree(points, leafsize=leaf, balanced_tree=False, compact_nodes=False)
    return lambda queries, k, threads: tree.query(queries, k, workers=threads)[1]


def sklearn(algorithm, points, threads):
    index = NearestNeighbors(algorithm=algorithm).fit(points)
    return lambda queries, k, threads: index.set_params(n_jobs=threads).kneighbors(queries, k)[1]


def faiss_flat(points, threads):
    faiss.cvar.distance_compute_blas_threshold = 20  # its default keeps narrow batches off BLAS, and slow
    index = faiss.IndexFlatL2(points.shape[1])  # it holds only float, whatever it is given
    index.add(points)
    return lambda queries, k, threads: index.search(queries, k)[1]


SCANS = [("FAISS", faiss_flat), ("scikit-learn", partial(sklearn, "brute"))]
TREES = [
    *(("nanoflann", partial(Native, "nanoflann", leaf)) for leaf in (10, 32)),
    *(("pykdtree", partial(pykdtree, leaf)) for leaf in (16, 48)),
    ("SciPy", partial(scipy, 32)),
    *(("mlpack", partial(Native, "mlpack", dual)) for dual in (0, 1)),
    ("scikit-learn", partial(sklearn, "kd_tree")),
]


def distances(points, queries, rows):
    rows = rows.reshape(len(queries), -1).astype(np.int64)
    return np.linalg.norm(points[rows].astype(np.float64) - queries[:, None, :], axis=2)


class Contest:
    """Our index and every peer's on one set of points. Times are for one query."""

    def __init__(self, points, queries, builders):
        self.points, self.queries = points, queries
        self.case = Case(points=points, queries=queries)
        self.type = "<float>" if points.dtype == np.float32 else "<double>"
        self.indexes = []
        for name, build in builders:
            seconds, search = best_time(lambda: build(points, 1), seconds=0.05)
            self.indexes.append((name, build, seconds, search))

    def ours(self, benchmark, threads=1, **settings):
        seconds = self.case.ours("knn", benchmark + self.type, threads, seconds=0.1, **settings)
        return seconds if benchmark == "build" else seconds / len(self.queries)

    def compare(self, k):
        """Yields (threads, our time, each peer's time at its best setting, the peers that err)."""
        # A trial on a fiftieth of the queries spares the settings that are far behind a full run.
        few = self.queries[: max(len(self.queries) // 50, 100)]
        trials = [best_time(lambda: search(few, k, 1), seconds=0)[0] / len(few) for *_, search in self.indexes]
        for threads in THREADS:
            ours = self.ours("batch", threads, k=k)
            truth = self.checked_distances(k)
            peers, inexact = {}, set()
            for (name, _, _, search), seconds in zip(self.indexes, trials):
                # FAISS gains much from a large batch, so its trial says less.
                # nanoflann always runs in full, as it is also the peer for single queries.
                if seconds < {"FAISS": 10, "nanoflann": np.inf}.get(name, 2.5) * min(trials):
                    seconds, rows = best_time(lambda: search(self.queries, k, threads), threads, 0.1)
                    seconds /= len(self.queries)
                    theirs = np.sort(distances(self.points, self.queries[:200], rows[:200]))
                    assert np.all(truth <= theirs * (1 + 1e-12)), f"{name} found nearer points"
                    if np.any(theirs > truth * 1.001):
                        inexact.add(name)
                elif threads > 1:
                    continue
                peers[name] = min(seconds, peers.get(name, seconds))
            yield threads, ours, peers, ", ".join(sorted(inexact))

    def checked_distances(self, k):
        """The distances of our answers to the first queries, some checked against a plain loop."""
        rows = self.case.answer("rows").reshape(len(self.queries), k)[:200]
        for query, found in zip(self.queries[:2], rows):
            squares = np.square(np.subtract(self.points, query, dtype=np.float64)).sum(axis=1)
            assert np.allclose(squares[found.astype(np.int64)], np.sort(np.partition(squares, k - 1)[:k]), 1e-12, 0)
        return distances(self.points, self.queries[:200], rows)
