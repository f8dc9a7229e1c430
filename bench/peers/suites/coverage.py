"""How often the 95% interval of the test RMSE holds the true RMSE, on simulated errors."""

from collections.abc import Iterator

import numpy as np
from harness import THREADS, Case, Tally
from numpy.typing import NDArray
from scipy.signal import lfilter

Errors = NDArray[np.float64]


def kinds(trials: int, rows: int) -> Iterator[tuple[str, Errors, dict[str, int]]]:
    """Errors of mean 0 and variance 1, a row for each trial, with the settings that split them."""
    generator = np.random.default_rng(rows)

    def normal(count: int = rows) -> Errors:
        return generator.standard_normal((trials, count))

    yield "normal", normal(), {}
    yield "t(3)", generator.standard_t(3, (trials, rows)) / np.sqrt(3), {}
    yield "lognormal", (np.exp(normal()) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e), {}
    for groups in (150, 30):
        size = rows // groups
        if size > 1:
            shared = np.repeat(normal(rows // size + 1), size, axis=1)[:, :rows]
            name = f"groups of {size} rows that share half of the variance"
            yield name, (shared + normal()) / np.sqrt(2), {"group_size": size}
    for rho in (0.5, 0.9):
        series = lfilter([np.sqrt(1 - rho**2)], [1, -rho], normal(rows + 200))[:, 200:]
        yield f"in time, with autocorrelation {rho}", np.ascontiguousarray(series), {"timed": 1}


def run(quick: bool) -> Iterator[Tally]:
    trials = 100 if quick else 2000
    for rows in (1000, 200):
        for name, errors, settings in kinds(trials, rows):
            case = Case(targets=errors)
            case.all_ours("coverage", "rmse_intervals", THREADS[-1], 0, **settings)
            mean, low, high = case.answer("found").T
            truth, printed = np.hypot(1, mean), ~np.isnan(low)
            shares = {
                "Printed": printed,
                "Holds": ((low <= truth) & (truth <= high))[printed],
                "Truth is higher": (truth > high)[printed],
            }
            columns = {key: f"{value.mean():.1%}" if value.size else "" for key, value in shares.items()}
            yield Tally(f"The interval of the test RMSE, on {rows // 5} test rows", name, columns)
