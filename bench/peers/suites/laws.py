"""How many of 30 laws from other sciences each library finds in ten seconds."""

from collections.abc import Iterator

from harness import ROOT, Tally
from law_problems import equations
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    yield from contest("laws", "Laws from other sciences", equations(ROOT / "bench/peers/laws.csv"), quick, part,
                       {"Ockham": 1, "Operon": 1})
