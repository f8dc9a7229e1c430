"""How many of every second Feynman equation we find in ten seconds, under 1% noise."""

from harness import REFERENCE
from symbolic_peers import ockham, recover


def run(quick):
    yield from recover("The Feynman equations, with 1% noise", REFERENCE / "feynman/equations.csv",
                       {"Ockham": ockham}, seconds=1 if quick else 10, noise=0.01, every=34 if quick else 2)
