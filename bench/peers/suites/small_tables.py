"""For how many of ten small tables each library lists the accepted law."""

from collections.abc import Iterator

from harness import Tally
from law_problems import small_tables
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    yield from contest("small_tables", "Ten small tables", small_tables(), quick, part, {"Ockham": 1, "Operon": 1})
