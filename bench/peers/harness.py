"""What suites use to time our programs and the peers on the same inputs."""

import ctypes
import functools
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
CONDA = BUILD / "peers/conda"
REFERENCE = Path(os.environ.get("OCKHAM_REFERENCE_DATA", ROOT.parent / "shared/data"))
THREADS = sorted({1, len(os.sched_getaffinity(0))})
TYPES = {"float": np.float32, "double": np.float64}

# Each real table's target, and the columns that are left out.
REAL_TABLES = {
    "yacht": ("Residuary resistance per unit weight of displacement", []),
    "bike_day": ("cnt", ["casual", "registered", "dteday"]),
    "energy": ("heatload", ["coolload"]),
    "concrete": ("Concrete compressive strength", []),
    "airfoil": ("sound_pressure_level", []),
    "winequality-red": ("quality", []),
    "abalone": ("rings", []),
    "kin8nm": ("y", []),
    "power_plant": ("PE", []),
    "california_housing": ("median_house_value", []),
}


@dataclass
class Row:
    """One comparison. `ours` and the values of `peers` are seconds for the same work."""

    table: str
    case: str
    threads: int
    ours: float
    peers: dict
    columns: dict = field(default_factory=dict)  # more to show, by heading

    @property
    def ratio(self):
        return min(self.peers.values()) / self.ours


@dataclass
class Tally:
    """A line of results that are not times for the same work."""

    table: str
    case: str
    columns: dict


def real_table(name):
    """A reference table's complete rows as (x, y), one-hot encoded; None if it is absent."""
    path = REFERENCE / "real" / f"{name}.csv"
    if not path.exists():
        print(f"SKIPPED: {path} is absent")
        return None
    target, dropped = REAL_TABLES[name]
    table = pd.read_csv(path, sep=None, engine="python").drop(columns=dropped).dropna()
    table.columns = table.columns.str.strip()
    x = pd.get_dummies(table.drop(columns=target)).to_numpy(np.float64)
    return np.ascontiguousarray(x), table[target].to_numpy(np.float64)


def shape_name(rows, cols):
    for unit, suffix in ((10**6, "M"), (10**3, "k")):
        if rows % unit == 0:
            return f"{rows // unit}{suffix}×{cols}"
    return f"{rows}×{cols}"


def best_time(call, threads=1, seconds=0.2):
    """The best time of `call` over at least `seconds`, and two calls if they are short, with thread pools held; and its result."""
    best, spent, calls = float("inf"), 0.0, 0
    with threadpool_limits(threads):
        while calls == 0 or spent < seconds or calls == 1 and best < 0.5:
            start = time.perf_counter()
            result = call()
            took = time.perf_counter() - start
            best, spent, calls = min(best, took), spent + took, calls + 1
    return best, result


_built = set()


def build(names: list[str]) -> None:
    """Builds our programs at plain -O2, each once a run, so that later edits do not change what is timed."""
    if targets := [f"{name}_bench" for name in sorted(set(names) - _built)]:
        command = ["cmake", "--build", BUILD / "bench", "--parallel", str(THREADS[-1]), "--target", *targets]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        assert done.returncode == 0, done.stdout
        _built.update(names)


def program(name):
    """Our program for bench/`name`.cpp."""
    build([name])
    return BUILD / "bench/bench" / f"{name}_bench"


@functools.cache
def built_program():
    """The program that OCKHAM_PROGRAM names, or else that of the `demo` preset."""
    if "OCKHAM_PROGRAM" in os.environ:
        return os.environ["OCKHAM_PROGRAM"]
    for command in (["cmake", "--preset", "demo"], ["cmake", "--build", "--preset", "demo"]):
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return BUILD / "demo/ockham"


@functools.cache
def native(name):
    """The C++ peers in native/`name`.cpp as a library, built with -O3 -march=native."""
    source, library = Path(__file__).with_name("native") / f"{name}.cpp", BUILD / f"peers/{name}.so"
    if not library.exists() or library.stat().st_mtime < source.stat().st_mtime:
        eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
        flags = "-std=c++23 -O3 -march=native -DNDEBUG -fopenmp -shared -fPIC -DARMA_DONT_USE_WRAPPER"
        subprocess.run(
            ["g++", *flags.split(), *eigen, "-isystem", CONDA / "include", source, "-o", library,
             "-Wl,--as-needed", CONDA / "lib/libopenblas.so", f"-Wl,-rpath,{CONDA}/lib"],
            check=True)
    return ctypes.CDLL(str(library))


def pointer(array):
    """A contiguous array as an argument for a `native` function."""
    assert array.flags.c_contiguous
    return ctypes.c_void_p(array.ctypes.data)


class Case:
    """Named input matrices, in a folder that our programs read and answer into: see case.hpp."""

    def __init__(self, **matrices: np.ndarray) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.folder = Path(self._folder.name)
        self.put(**matrices)

    def put(self, **matrices):
        for name, values in matrices.items():
            values = values.reshape(len(values), -1)
            with open(self.folder / name, "wb") as file:
                np.array([*values.shape, values.itemsize], np.int64).tofile(file)
                values.tofile(file)

    def ours(self, name: str, benchmark: str, threads: int = 1, seconds: float = 0.2, **settings: object) -> float:
        """The best time of one benchmark of a program. `k=5` sets OCKHAM_K."""
        return next(iter(self.all_ours(name, benchmark, threads, seconds, **settings).values()))["best"]

    def all_ours(self, name, benchmark, threads, seconds, **settings):
        """The counters of each benchmark that a pattern matches, by name, from one process."""
        environment = {**os.environ, "OCKHAM_CASE": str(self.folder), "OMP_NUM_THREADS": str(threads)}
        environment |= {f"OCKHAM_{key.upper()}": str(value) for key, value in settings.items()}
        output = subprocess.check_output(
            [program(name), f"--benchmark_filter=^{benchmark}(/|$)", "--benchmark_format=json",
             f"--benchmark_min_time={seconds}"], env=environment)
        return {result["name"].split("/")[0]: result for result in json.loads(output)["benchmarks"]}

    def answer(self, name: str) -> np.ndarray:
        """What the last run passed to `bench::answer`; a single column as a vector."""
        rows, cols, _ = np.fromfile(self.folder / name, np.int64, 3)
        values = np.fromfile(self.folder / name, np.float64, offset=24)
        return values if cols == 1 else values.reshape(rows, cols)
