"""The shapes and the inputs of the `interfaces` suite."""

import functools
from dataclasses import dataclass

import numpy as np

from harness import TYPES, shape_name

NARROW = 4
LEVELS = 5


@dataclass(frozen=True)
class Shape:
    """One setting of every factor. A `long` one has the fewer rounds that a million rows get."""

    rows: int
    cols: int
    scalar: str
    order: str  # "row" or "column"
    threads: int
    long: bool = False

    def __str__(self):
        return f"{shape_name(self.rows, self.cols)} {self.scalar} by-{self.order} {self.threads}t"


def draw(rows, cols, kind, generator):
    """Columns that share a factor and are, in turn, skewed, counts, far from 0, and tiny."""
    z = 0.6 * generator.normal(size=(rows, 1)) + 0.8 * generator.normal(size=(rows, cols))
    stretch = 1 + np.arange(cols) // 4
    x = np.empty_like(z)
    x[:, 0::4] = np.exp(0.6 * z[:, 0::4])
    x[:, 1::4] = np.floor(np.exp(1.5 + 0.5 * z[:, 1::4]))
    x[:, 2::4] = 500 + 100 * z[:, 2::4]
    x[:, 3::4] = 1e-3 * z[:, 3::4]
    x *= stretch
    weak = 0.5 / np.arange(1, cols - 3)
    y = (15 * np.exp(-1.2 * x[:, 0]) + 0.4 * x[:, 1] + np.sin(z[:, 2]) + 0.8 * z[:, 3] + z[:, 4:] @ weak
         + 0.5 * generator.standard_t(5, rows))
    if kind == "gaps":
        x[generator.random(x.shape) < 0.05] = np.nan
    if kind == "labels":
        x = np.digitize(z, np.linspace(-0.9, 0.9, LEVELS - 1))
    return x, y


@functools.lru_cache(4)
def tables(rows, cols, scalar, kind):
    """Training features and target, and as many queries with theirs. `kind` is numbers, gaps or labels."""
    generator = np.random.default_rng([rows, cols])
    parts = (*draw(rows, cols, kind, generator), *draw(rows, cols, kind, generator))
    return [part.astype(TYPES[scalar]) for part in parts]
