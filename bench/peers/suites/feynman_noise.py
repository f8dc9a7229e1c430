"""How many of every second Feynman equation we find in ten seconds, under 1% noise."""

from collections.abc import Iterator

from harness import REFERENCE, Tally
from law_problems import equations
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    yield from contest("feynman_noise", "The Feynman equations, with 1% noise",
                       equations(REFERENCE / "feynman/equations.csv", noise=0.01), quick, part, {"Ockham": 2})
