"""How many of the 100 Feynman equations each library finds in ten seconds."""

from harness import REFERENCE
from symbolic_peers import gplearn, ockham, operon, recover


def run(quick):
    for searches, every in (({"Ockham": ockham, "Operon": operon}, 1), ({"gplearn": gplearn}, 4)):
        yield from recover("The Feynman equations", REFERENCE / "feynman/equations.csv", searches,
                           seconds=1 if quick else 10, every=34 if quick else every)
