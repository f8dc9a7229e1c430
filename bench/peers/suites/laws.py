"""How many of 30 laws from other sciences, which nothing was tuned on, each library finds."""

from harness import ROOT
from symbolic_peers import ockham, operon, recover


def run(quick):
    yield from recover("Laws from other sciences", ROOT / "bench/peers/laws.csv", {"Ockham": ockham, "Operon": operon},
                       seconds=1 if quick else 10, every=15 if quick else 1)
