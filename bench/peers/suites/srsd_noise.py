"""How many of SRSD's 120 laws each library finds in ten seconds, under 1% relative noise."""

from collections.abc import Iterator

from harness import Tally
from law_problems import srsd
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    yield from contest("srsd_noise", "SRSD, with 1% relative noise", srsd(noise=0.01), quick, part,
                       {"Ockham": 1, "Operon": 1})
