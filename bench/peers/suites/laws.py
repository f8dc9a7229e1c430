"""How many of 30 laws from other sciences, which nothing was tuned on, we find."""

from harness import ROOT
from symbolic_peers import ockham, recover


def run(quick):
    yield from recover("Laws from other sciences", ROOT / "bench/peers/laws.csv", {"Ockham": ockham},
                       seconds=1 if quick else 10, every=15 if quick else 1)
