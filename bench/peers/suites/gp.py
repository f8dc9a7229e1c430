"""Gaussian processes against scikit-learn's, on smooth functions of 2 to 10 inputs and on one thread."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from harness import Case, Row, best_time, shape_name
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

Array = NDArray[np.float64]


def branin(u: Array) -> Array:
    a, b = 15 * u[:, 0] - 5, 15 * u[:, 1]
    bowl = (b - 5.1 / (4 * np.pi**2) * a**2 + 5 / np.pi * a - 6) ** 2
    return np.asarray(bowl + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10)


def hartmann(u: Array) -> Array:
    widths = np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]])
    centres = 1e-4 * np.array([[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]])
    return np.asarray(-np.exp(-(widths * (u[:, None] - centres) ** 2).sum(axis=2)) @ [1, 1.2, 3, 3.2])


def borehole(u: Array) -> Array:
    low = np.array([0.05, 100, 63070, 990, 63.1, 700, 1120, 9855])
    high = np.array([0.15, 50000, 115600, 1110, 116, 820, 1680, 12045])
    rw, r, tu, hu, tl, hl, length, kw = (low + u * (high - low)).T
    logarithm = np.log(r / rw)
    resistance = logarithm * (1 + 2 * length * tu / (logarithm * rw**2 * kw) + tu / tl)
    return np.asarray(2 * np.pi * tu * (hu - hl) / resistance)


def friedman(u: Array) -> Array:
    return np.asarray(10 * np.sin(np.pi * u[:, 0] * u[:, 1]) + 20 * (u[:, 2] - 0.5) ** 2 + 10 * u[:, 3] + 5 * u[:, 4])


# The function, its rows and inputs, and the deviation of the noise.
CASES: list[tuple[Callable[[Array], Array], int, int, float]] = [
    (branin, 200, 2, 0),
    (hartmann, 300, 3, 0),
    (borehole, 300, 8, 0),
    (friedman, 300, 10, 0),
    (friedman, 700, 10, 1),
    (hartmann, 2000, 3, 0.1),
]


def scikit_learn(x: Array, y: Array) -> GaussianProcessRegressor:
    """Starts from scales of 0.5: from its default of 1, Hartmann's function can end at a far lower likelihood."""
    kernel = ConstantKernel() * RBF(np.full(x.shape[1], 0.5)) + WhiteKernel(1e-2, (1e-10, 1e5))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return GaussianProcessRegressor(kernel, normalize_y=True).fit(x, y)


def run(quick: bool) -> Iterator[Row]:
    generator = np.random.default_rng(1)
    for function, rows, cols, noise in CASES[:2] if quick else CASES:
        x, queries = generator.random((rows, cols)), generator.random((2000, cols))
        y, truth = function(x) + noise * generator.normal(size=rows), function(queries)
        case = Case(x=x, y=y, queries=queries)
        ours = case.ours("gp", "fit")
        theirs, peer = best_time(partial(scikit_learn, x, y))
        errors = [np.sqrt(np.mean((p - truth) ** 2)) for p in (case.answer("predicted"), peer.predict(queries))]
        # Its likelihood is that of the standardised target.
        likelihoods = case.answer("log_likelihood")[0], peer.log_marginal_likelihood_value_ - rows * np.log(y.std())
        name = f"{function.__name__.capitalize()}, {shape_name(rows, cols)}" + (", noisy" if noise else "")
        assert errors[0] < 2 * errors[1], f"{name}: our RMSE is {errors[0]}, and scikit-learn's {errors[1]}"
        yield Row("Gaussian process: fitting", name, 1, ours, {"scikit-learn": theirs},
                  {"RMSE, ours and its": "{:.2g}, {:.2g}".format(*errors),
                   "Log likelihood, ours and its": "{:.1f}, {:.1f}".format(*likelihoods)})
