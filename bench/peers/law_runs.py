"""Runs one single-threaded search on each core, and saves each result as it comes."""

import json
import multiprocessing
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Protocol

from harness import BUILD, THREADS, Tally, build
from symbolic_peers import SEARCHES, Found, Search


class Problem(Protocol):
    """Something to search for."""

    @property
    def name(self) -> str: ...

    def attempt(self, library: str, search: Search, seconds: float) -> tuple[Found, dict[str, bool]]:
        """What a search finds, and whether that passes each test, by the heading of its column."""


@dataclass
class Result:
    problem: str
    passed: dict[str, bool]
    seconds: float
    formula: str


@dataclass
class Part:
    """The part of a suite that the command line asks for."""

    libraries: Sequence[str] = ()
    every: int = 1
    seconds: float = 0
    saved: bool = False


def result_of(problem: Problem, library: str, seconds: float) -> Result:
    found, passed = problem.attempt(library, SEARCHES[library], seconds)
    return Result(problem.name, {test: bool(verdict) for test, verdict in passed.items()}, found.seconds, found.text)


def run_all(problems: Sequence[Problem], library: str, seconds: float, path: Path) -> None:
    """Replaces the file with a line for each problem."""
    if library.startswith("Ockham"):
        build(["symbolic"])
    path.parent.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(THREADS[-1], multiprocessing.get_context("fork")) as pool, path.open("w") as file:
        for done in as_completed([pool.submit(result_of, problem, library, seconds) for problem in problems]):
            result = done.result()
            print(json.dumps(asdict(result)), file=file, flush=True)
            verdict = ", ".join(test for test, passed in result.passed.items() if passed) or "missed"
            print(f"{result.problem} {library}: {verdict}; {result.seconds:.1f} s: {result.formula[:120]}", flush=True)


def tally(title: str, case: str, results: Sequence[Result]) -> Tally:
    """The count that pass each test, and if they are few, those that miss the first."""
    counts = {test: sum(result.passed[test] for result in results) for test in results[0].passed}
    missed = sorted(result.problem for result in results if not next(iter(result.passed.values())))
    return Tally(title, case, {"Problems": len(results), **counts,
                               "Median time": f"{statistics.median(result.seconds for result in results):.2g} s",
                               "Missed": ", ".join(missed) if len(missed) < 20 else ""})


def contest(suite: str, title: str, problems: Sequence[Problem], quick: bool, part: Part,
            strides: Mapping[str, int], seconds_for: Callable[[str], float] = lambda _: 10) -> Iterator[Tally]:
    """A tally for each library in `strides`, on every so many problems. One that is not run is read from its file."""
    results: dict[str, list[Result]] = {}
    for library, stride in strides.items():
        path = BUILD / ("laws-quick" if quick else "laws") / f"{suite}-{library}.jsonl"
        if problems and not part.saved and library in (part.libraries or strides):
            step = (len(problems) + 1) // 2 if quick else stride * part.every
            run_all(problems[::step], library, 1 if quick else part.seconds or seconds_for(library), path)
        if path.exists() and (lines := path.read_text().splitlines()):
            results[library] = [Result(**json.loads(line)) for line in lines]
    for library, own in results.items():
        names = {result.problem for result in own}
        ours = [result for result in results.get("Ockham", []) if result.problem in names]
        if 0 < len(ours) < len(results.get("Ockham", [])):
            yield tally(title, f"Ockham, on those of {library}", ours)
        yield tally(title, library, own)
