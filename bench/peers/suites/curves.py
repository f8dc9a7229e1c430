"""Known curves with no starting values, beside SciPy's curve_fit and differential_evolution."""

import csv
import json
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np
from harness import REFERENCE, ROOT, Case, Row, Tally
from numpy.typing import NDArray
from scipy.optimize import curve_fit, differential_evolution
from scipy.special import erf
from threadpoolctl import threadpool_limits

Array = NDArray[np.float64]
FUNCTIONS = {"exp": np.exp, "log10": np.log10, "sqrt": np.sqrt, "sin": np.sin, "cos": np.cos, "atan": np.arctan,
             "erf": erf, "abs": np.abs, "min": np.minimum, "max": np.maximum, "pi": np.pi}
FROM_ONES, EVOLUTION = "curve_fit from ones", "differential_evolution"


@dataclass
class Problem:
    """A formula in `names` and the columns of `x`. `optimum` is the least sum of squares that is known."""

    name: str
    formula: str
    names: list[str]
    x: Array
    y: Array
    optimum: float = np.inf

    def __post_init__(self) -> None:
        columns = ["x"] if self.x.ndim == 1 else ["x1", "x2"]
        self.scope = FUNCTIONS | dict(zip(columns, np.atleast_2d(self.x.T)))
        self.law: Callable[..., Array] = eval(
            f"lambda {', '.join(self.names)}: {self.formula.replace('^', '**')}", self.scope)

    def error(self, values: Array) -> float:
        residuals = self.y - self.law(*values)
        total = float(residuals @ residuals)
        return total if np.isfinite(total) else np.inf

    def descend(self, start: Array) -> float:
        """The sum of squares that curve_fit reaches, with far more evaluations than its default."""
        try:
            values = curve_fit(lambda _, *p: self.law(*p), None, self.y, start, maxfev=20_000)[0]
        except RuntimeError:
            values = start
        return min(self.error(values), self.error(start))

    def solved_by(self, error: float) -> bool:
        """To 0.1%, or to the rounding of doubles."""
        return error <= 1.001 * self.optimum + 1e-26 * float(self.y @ self.y)


@dataclass
class Attempt:
    solved: bool
    seconds: float


def fresh_curves() -> Iterator[tuple[Problem, list[tuple[float, float]]]]:
    """Each line of curves.csv with noise, and the box that differential_evolution is given."""
    with open(ROOT / "bench/peers/curves.csv") as file:
        for seed, line in enumerate(csv.DictReader(file)):
            generator = np.random.default_rng(seed)
            low, high, rows = float(line["low"]), float(line["high"]), int(line["rows"])
            x = (np.linspace(low, high, rows) if line["spacing"] == "even" else
                 np.geomspace(low, high, rows) if line["spacing"] == "log" else generator.uniform(low, high, rows))
            items = [item.replace("@", "=").replace(":", "=").split("=") for item in line["parameters"].split()]
            truth = np.array([float(item[1]) for item in items])
            problem = Problem(line["name"], line["formula"], [item[0] for item in items], x, x)
            problem.y = problem.law(*truth) + float(line["noise"]) * generator.normal(size=rows)
            problem.optimum = problem.descend(truth)
            yield problem, [(float(item[2]), float(item[3])) for item in items]


def nist_problems() -> Iterator[Problem]:
    folder = REFERENCE / "curves"
    if not folder.exists():
        print(f"SKIPPED: {folder} is absent")
        return
    for entry in json.loads((folder / "problems.json").read_text()):
        table = np.loadtxt(folder / entry["file"], delimiter=",", skiprows=1)
        yield Problem(entry["name"], entry["model"], entry["parameters"], table[:, :-1].squeeze(), table[:, -1],
                      entry["rss"])


def ockham(problem: Problem, seeds: int) -> list[tuple[float, float]]:
    """The sum of squares and the seconds, for each seed."""
    case = Case(x=np.ascontiguousarray(problem.x), y=np.ascontiguousarray(problem.y))
    (case.folder / "formula").write_text(problem.formula)
    runs = []
    for seed in range(seeds):
        seconds = case.ours("curves", "fit", seed=seed)
        runs.append((float(np.sum((problem.y - case.answer("fitted")) ** 2)), seconds))
    return runs


def scipy(problem: Problem, box: list[tuple[float, float]] | None) -> tuple[float, float]:
    """The same for curve_fit from ones or, with a box, from the result of differential_evolution."""
    began = time.perf_counter()
    start = differential_evolution(problem.error, box, rng=0).x if box else np.ones(len(problem.names))
    return problem.descend(start), time.perf_counter() - began


def judged(problem: Problem, runs: dict[str, list[tuple[float, float]]]) -> dict[str, list[Attempt]]:
    """Whoever finds a lower minimum than the known one sets the mark for all."""
    problem.optimum = min(problem.optimum, *(error for some in runs.values() for error, _ in some))
    return {method: [Attempt(problem.solved_by(error), seconds) for error, seconds in some]
            for method, some in runs.items()}


def shares(title: str, results: list[dict[str, list[Attempt]]]) -> Iterator[Tally]:
    for method in results[0] if results else []:
        attempts = [attempt for result in results for attempt in result[method]]
        solved, seconds = sum(attempt.solved for attempt in attempts), [attempt.seconds for attempt in attempts]
        yield Tally(title, method, {"Solved": f"{solved} of {len(attempts)}", "Share": f"{solved / len(attempts):.1%}",
                                    "Median time": f"{1000 * median(seconds):.0f} ms",
                                    "Longest": f"{1000 * max(seconds):.0f} ms"})


def run(quick: bool) -> Iterator[Row | Tally]:
    seeds, every = (1, 14) if quick else (5, 1)
    with threadpool_limits(1), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = []
        for problem, box in list(fresh_curves())[::every]:
            result = judged(problem, {"Ockham": ockham(problem, seeds), FROM_ONES: [scipy(problem, None)],
                                      EVOLUTION: [scipy(problem, box)]})
            results.append(result)
            yield Row("Curves with no starting values", problem.name, 1,
                      median(attempt.seconds for attempt in result["Ockham"]),
                      {EVOLUTION: result[EVOLUTION][0].seconds},
                      {f"Solved, {method}": f"{sum(attempt.solved for attempt in some)} of {len(some)}"
                       for method, some in result.items()})
        yield from shares("The share of those curves that is solved", results)
        yield from shares("The share of NIST's nonlinear problems that is solved", [
            judged(problem, {"Ockham": ockham(problem, 2 * seeds), FROM_ONES: [scipy(problem, None)]})
            for problem in list(nist_problems())[::every]])
