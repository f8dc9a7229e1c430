"""Runs of optimisers on the 24 noiseless BBOB functions, through IOHexperimenter."""

import csv
import ctypes
import functools
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import ioh
import numpy as np
from harness import BUILD, ROOT
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Values = NDArray[np.float64]

TARGETS = 10.0 ** np.linspace(2, -8, 51)  # above the optimum, as in COCO
EVALUATIONS_A_DIMENSION = 10_000
POPULATION = 20  # of a swarm or a colony, ours and pagmo's
SAVED = Path(__file__).with_name("bbob.csv")


class Finished(Exception):
    """Stops a peer once its trial is over."""


class Trial:
    """One problem. `hits` holds the evaluation at which each target was first reached."""

    def __init__(self, dimensions: int, function: int, instance: int) -> None:
        self.problem = ioh.get_problem(function, instance, dimensions)
        self.optimum = self.problem.optimum.y
        self.dimensions, self.seed = dimensions, 100 * instance + function
        self.budget, self.used = EVALUATIONS_A_DIMENSION * dimensions, 0
        self.hits: list[int] = []

    def over(self) -> bool:
        return self.used >= self.budget or len(self.hits) == len(TARGETS)

    def score(self, points: list[list[float]]) -> list[float]:
        losses: list[float] = self.problem(points).tolist()
        if min(losses) - self.optimum <= TARGETS[len(self.hits)]:
            for count, loss in enumerate(losses[: self.budget - self.used], self.used + 1):
                self.hits += [count] * (int(np.sum(loss - self.optimum <= TARGETS)) - len(self.hits))
        self.used += len(losses)
        return losses

    def score_or_stop(self, points: list[list[float]]) -> list[float]:
        if self.over():
            raise Finished
        return self.score(points)

    # What pygmo asks of a problem. It copies one, and the copy must count for the same trial.

    def fitness(self, x: Values) -> list[float]:
        return self.score_or_stop([x.tolist()])

    def get_bounds(self) -> tuple[list[float], list[float]]:
        return [-5.0] * self.dimensions, [5.0] * self.dimensions

    def __deepcopy__(self, memo: object) -> "Trial":
        return self


@functools.cache
def library() -> ctypes.CDLL:
    """Our side, built at plain -O2 as the other suites are."""
    built = BUILD / "optimizers.so"
    eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
    flags = ["-std=c++23", "-O2", "-DNDEBUG", "-fopenmp", "-shared", "-fPIC", "-fvisibility-inlines-hidden"]
    source = SAVED.with_name("native") / "optimizers.cpp"
    subprocess.run(["g++", *flags, *eigen, "-I", ROOT / "include", source, "-o", built], check=True)
    loaded = ctypes.CDLL(str(built))
    loaded.rosenbrock.restype = ctypes.c_double
    return loaded


def ours(name: str, trial: Trial) -> list[int]:
    doubles = ctypes.POINTER(ctypes.c_double)

    def score(points: "ctypes._Pointer[ctypes.c_double]", count: int, losses: int) -> bool:
        size = trial.dimensions
        rows = [points[k * size : (k + 1) * size] for k in range(count)]
        (ctypes.c_double * count).from_address(losses)[:] = [*trial.score(rows)]
        return not trial.over()

    callback = ctypes.CFUNCTYPE(ctypes.c_bool, doubles, ctypes.c_int, ctypes.c_void_p)(score)
    library().search(name.encode(), trial.dimensions, trial.budget, trial.seed, callback)
    return trial.hits


def pycma(trial: Trial) -> None:
    """IPOP with the active update, set up as in COCO's example experiment."""
    import cma

    generator = np.random.default_rng(trial.seed)
    cma.fmin2(None, lambda: generator.uniform(-4, 4, trial.dimensions), 2, {"verbose": -9, "seed": trial.seed},
              restarts=9, parallel_objective=lambda points: trial.score_or_stop(np.array(points).tolist()))


def pagmo(name: str, trial: Trial) -> None:
    """Its defaults, but for the colony's limit on trials: the default of 1 gives up every source at once."""
    import pygmo

    settings = {"limit": POPULATION * trial.dimensions} if name == "bee_colony" else {}
    algorithm = getattr(pygmo, name)(gen=trial.budget, seed=trial.seed, **settings)
    pygmo.algorithm(algorithm).evolve(pygmo.population(trial, POPULATION, seed=trial.seed))


PEERS: dict[str, Callable[[Trial], None]] = {
    "pycma": pycma,
    "pagmo pso": functools.partial(pagmo, "pso"),
    "pagmo bee_colony": functools.partial(pagmo, "bee_colony"),
}


def peer(name: str, dimensions: int, function: int, instance: int) -> list[int]:
    """A peer's hits, from bbob.csv. A run that is not there is made, and added to it."""
    key = [name, str(dimensions), str(function), str(instance)]
    with SAVED.open() as file:
        for *saved, hits in csv.reader(file):
            if saved == key:
                return list(map(int, hits.split()))
    trial = Trial(dimensions, function, instance)
    with threadpool_limits(1), suppress(Finished):
        PEERS[name](trial)
    with SAVED.open("a") as file:
        print(*key, " ".join(map(str, trial.hits)), sep=",", file=file)
    return trial.hits
