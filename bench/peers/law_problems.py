"""The tables that searches for formulas are tried on, and what counts as success on each."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sympy
from harness import REFERENCE
from scipy.optimize import least_squares
from symbolic_peers import Array, Found, Search, agrees, function_of, read

Verdicts = tuple[Found, dict[str, bool]]


def is_present(path: Path) -> bool:
    if not path.exists():
        print(f"SKIPPED: {path} is absent")
    return path.exists()


@dataclass
class Equation:
    """A law on uniform points. Its noise is a share of the target's root mean square."""

    name: str
    law: sympy.Expr
    lows: Array
    highs: Array
    seed: int
    noise: float

    def points(self, generator: np.random.Generator, widen: float = 1) -> tuple[Array, Array]:
        """A wider range leaves out the points where the law is undefined."""
        margin = (widen - 1) * (self.highs - self.lows) / 2
        lows = np.where(self.lows >= 0, np.maximum(self.lows - margin, self.lows / 2), self.lows - margin)
        x = generator.uniform(lows, self.highs + margin, (1000, len(lows)))
        y = function_of(self.law, x.shape[1])(x)
        return x[np.isfinite(y)], y[np.isfinite(y)]

    def attempt(self, library: str, search: Search, seconds: float) -> Verdicts:
        generator = np.random.default_rng(self.seed)
        x, y = self.points(generator)
        y = y + self.noise * np.sqrt(np.mean(y**2)) * generator.normal(size=len(y))
        wider, truth = self.points(generator, widen=1.5)
        found = search(x, y, wider, seconds)
        error = float(np.linalg.norm(found.predicted - truth) / np.linalg.norm(truth))
        # Operon computes in float, so the peers are only asked for four digits.
        close = error < max(self.noise, 1e-4)
        precise = self.noise > 0 or not library.startswith("Ockham") or error < 1e-8
        return found, {"Exact": close and precise and agrees(found.text, self.law, x.shape[1]), "Close": close}


def equations(path: Path, noise: float = 0) -> list[Equation]:
    if not is_present(path):
        return []
    return [Equation(row["name"], read(row["formula"], row["variables"].split()), np.array(row["lows"].split(), float),
                     np.array(row["highs"].split(), float), seed, noise)
            for seed, row in enumerate(pd.read_csv(path, dtype=str).to_dict("records"))]


@dataclass
class Srsd:
    """A law of SRSD (Matsubara et al.), with physical constants and ranges. Its noise is a share of each value."""

    name: str
    formula: str
    variables: list[dict[str, Any]]
    seed: int
    noise: float

    @staticmethod
    def draw(variable: dict[str, Any], generator: np.random.Generator, count: int) -> Array:
        low, high = variable["min"], variable["max"]
        if variable["distribution"] == "log_uniform":
            first, last = sorted(np.log10([abs(low), abs(high)]))
            values = 10 ** generator.uniform(first, last, count)
        elif variable["distribution"] == "integer":
            values = generator.integers(int(low), int(high), count).astype(float)
        else:
            values = generator.uniform(low, high, count)
        signs = {"positive": [1], "negative": [-1], "both": [-1, 1]}[variable["sign"]]
        return np.asarray(values * generator.choice(signs, count))

    def attempt(self, library: str, search: Search, seconds: float) -> Verdicts:
        generator = np.random.default_rng(self.seed)
        x = np.column_stack([self.draw(variable, generator, 100_000) for variable in self.variables])
        # With plain symbols, as a positive one would let SymPy drop the signs that some variables take.
        law = sympy.lambdify([variable["name"] for variable in self.variables], sympy.sympify(self.formula))
        with np.errstate(all="ignore"):
            y = law(*x.T)
        fits_float = (abs(y) >= np.finfo(np.float32).tiny) & (abs(y) <= np.finfo(np.float32).max)
        train, test = np.split(np.flatnonzero(fits_float)[:2000], [1000])
        found = search(x[train], y[train] * (1 + self.noise * generator.normal(size=1000)), x[test], seconds)
        errors = abs(found.predicted / y[test] - 1)
        bounds = {"1%": 1e-2, "10%": 0.1} if self.noise else {"1e-6": 1e-6, "1e-4": 1e-4, "1%": 1e-2}
        return found, {f"Within {name}": np.mean(errors < bound) >= 0.95 for name, bound in bounds.items()}


def srsd(noise: float = 0) -> list[Srsd]:
    if not is_present(path := REFERENCE / "laws/srsd.json"):
        return []
    return [Srsd(entry["name"].removeprefix("feynman-"), entry["formula"], entry["variables"], seed, noise)
            for seed, entry in enumerate(json.loads(path.read_text()))]


@dataclass
class SmallTable:
    """A few measurements, and the form of their accepted law, in which c1, c2 and c3 are numbers."""

    name: str
    path: Path
    variables: list[str]
    target: str
    form: str

    def has_form(self, x: Array, values: Array, lenient: bool) -> bool:
        """Whether some numbers make the form give these values. If `lenient`, to three digits and with an intercept."""
        numbers = [name for name in ("c1", "c2", "c3") if name in self.form]
        form = function_of(read(self.form, self.variables + numbers), len(self.variables) + len(numbers))
        if not np.isfinite(values).all() or np.ptp(values) == 0:
            return False

        def residuals(guess: Array) -> Array:
            gaps = (form(np.column_stack([x, np.tile(guess, (len(x), 1))])) - values) / np.std(values)
            return np.asarray(gaps - lenient * gaps.mean())

        starts = [np.full(len(numbers), 10.0**power) for power in range(-14, 3, 2)]
        fits = (least_squares(lambda u, start=start: residuals(u * start), np.ones(len(numbers)), method="lm")
                for start in starts if np.isfinite(residuals(start)).all())
        return any(np.sqrt(np.mean(fit.fun**2)) < (1e-3 if lenient else 1e-5) for fit in fits)

    def attempt(self, library: str, search: Search, seconds: float) -> Verdicts:
        table = pd.read_csv(self.path)
        x = np.ascontiguousarray(table[self.variables].to_numpy(float))
        found = search(x, table[self.target].to_numpy(float), x, seconds)
        lenient = library != "Ockham"  # Operon computes in float, and gives every formula an intercept
        return found, {"Listed": any(self.has_form(x, values, lenient) for values in found.front),
                       "Chosen": self.has_form(x, found.predicted, lenient)}


def small_tables() -> list[SmallTable]:
    if not is_present(path := REFERENCE / "laws/small.json"):
        return []
    return [SmallTable(entry["name"], path.with_name(entry["file"]), entry["variables"], entry["target"],
                       entry["accepted_form"].split()[0]) for entry in json.loads(path.read_text())]


@dataclass
class Noise:
    """From 8 to 20 rows and from 1 to 3 columns, with a target that has nothing to do with them."""

    seed: int

    @property
    def name(self) -> str:
        return str(self.seed)

    def attempt(self, library: str, search: Search, seconds: float) -> Verdicts:
        generator = np.random.default_rng([self.seed, 1])
        x = generator.uniform(1, 5, (8 + self.seed % 13, 1 + self.seed % 3))
        y = 10 * (self.seed % 2) + generator.normal(size=len(x))
        found = search(x, y, x, seconds)
        return found, {"A constant": np.ptp(found.predicted) < 1e-3 * np.std(y)}
