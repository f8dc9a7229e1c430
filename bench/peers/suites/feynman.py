"""How many of the 100 Feynman equations each library finds in ten seconds, and our linear search in two."""

from collections.abc import Iterator

from harness import REFERENCE, Tally
from law_problems import equations
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    yield from contest("feynman", "The Feynman equations", equations(REFERENCE / "feynman/equations.csv"), quick, part,
                       {"Ockham": 1, "Ockham-linear": 1, "Operon": 1, "gplearn": 4},
                       lambda library: 2 if library == "Ockham-linear" else 10)
