"""How often each library answers a constant for a few rows of noise."""

from collections.abc import Iterator

from harness import Tally
from law_problems import Noise
from law_runs import Part, contest


def run(quick: bool, part: Part) -> Iterator[Tally]:
    # Ockham stops by itself. Operon does not, and more time would only let it fit the noise better.
    yield from contest("noise_alone", "Noise alone", [Noise(seed) for seed in range(100)], quick, part,
                       {"Ockham": 1, "Operon": 1}, lambda library: 10 if library == "Ockham" else 1)
