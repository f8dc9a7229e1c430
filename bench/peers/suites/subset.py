"""Subset search against scikit-learn, mlxtend, abess and R's leaps; and the time to optimal tours."""

import subprocess

import abess
import numpy as np
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor

from harness import CONDA, REFERENCE, THREADS, Case, Row, best_time, shape_name

TABLE = "Forward selection"

# Prints the best time of regsubsets, then a row of 0s and 1s for each size.
LEAPS = """
arguments <- commandArgs(TRUE)
read <- function(name) {
    file <- file(file.path(arguments[1], name), "rb")
    on.exit(close(file))
    header <- readBin(file, "integer", 3, size = 8)
    matrix(readBin(file, "double", header[1] * header[2]), header[1], byrow = TRUE)
}
x <- read("x"); y <- read("y")[, 1]
colnames(x) <- paste0("x", seq_len(ncol(x)))
invisible(loadNamespace("leaps"))
best <- Inf; spent <- 0
while (spent < 0.5) {
    start <- Sys.time()
    fit <- leaps::regsubsets(x, y, method = arguments[2], nvmax = as.integer(arguments[3]),
                             really.big = TRUE)
    took <- as.numeric(Sys.time() - start, units = "secs")
    best <- min(best, took); spent <- spent + took
}
cat(best, t(summary(fit)$which[, -1]) * 1)
"""


def table(rows, cols, real, correlation=0.0):
    """Neighbouring columns correlate as given; `real` of them, at random, have slope 1."""
    generator = np.random.default_rng(1)
    x = generator.standard_normal((rows, cols))
    for j in range(1, cols):
        x[:, j] = correlation * x[:, j - 1] + np.sqrt(1 - correlation**2) * x[:, j]
    chosen = generator.permutation(cols)[:real]
    return x, x[:, chosen].sum(axis=1) + generator.standard_normal(rows)


def leaps(case, method, size):
    script = case.folder / "leaps.R"
    script.write_text(LEAPS)
    output = subprocess.check_output([CONDA / "bin/Rscript", script, case.folder, method, str(size)])
    seconds, *members = map(float, output.split())
    return seconds, np.reshape(members, (size, -1))


def forward_by_folds(name, benchmark, model, x, y, size, folds):
    """The peers get our folds. These are of one size, so their mean score is our pooled one."""
    case = Case(x=x, y=y)
    splits = list(PredefinedSplit(np.arange(len(y)) % folds).split())
    for threads in THREADS:
        ours = case.ours("subset", benchmark, threads, size=size)
        chosen = np.flatnonzero(case.answer("members")[-1])
        shared = {"scoring": "neg_mean_squared_error", "cv": splits, "n_jobs": threads}
        sklearn_time, sklearn = best_time(
            lambda: SequentialFeatureSelector(model, n_features_to_select=size, **shared).fit(x, y))
        mlxtend_time, mlxtend = best_time(
            lambda: MlxtendSelector(model, k_features=size, **shared).fit(x, y))
        assert list(chosen) == list(sklearn.get_support(indices=True)) == sorted(mlxtend.k_feature_idx_)
        yield Row(TABLE, f"{name}, {size} of {shape_name(*x.shape)}, {folds} folds", threads, ours,
                  {"scikit-learn": sklearn_time, "mlxtend": mlxtend_time})


def forward_by_bic(x, y, size):
    case = Case(x=x, y=y)
    leaps_time, members = leaps(case, "forward", size)
    by_column = np.asfortranarray(x)
    for threads in THREADS:
        ours = case.ours("subset", "forward_bic", threads, size=size)
        assert np.array_equal(case.answer("members"), members)
        abess_time, model = best_time(
            lambda: abess.LinearRegression(support_size=range(size + 1), ic_type="bic",
                                           thread=threads).fit(by_column, y), threads)
        assert np.array_equal(model.coef_ != 0, members[-1])
        yield Row(TABLE, f"forward, {size} of {shape_name(*x.shape)}, BIC", threads, ours,
                  {"leaps": leaps_time, "abess": abess_time})


def shared_factor_table(rows: int, cols: int) -> tuple[np.ndarray, np.ndarray]:
    generator = np.random.default_rng(1)
    x = (generator.standard_normal((rows, cols)) + generator.standard_normal((rows, 1))) / np.sqrt(2)
    return x, x @ generator.uniform(0.05, 0.15, cols) + generator.standard_normal(rows)


def best_subset(name, x, y):
    rows, cols = x.shape
    case = Case(x=x, y=y)
    leaps_time, members = leaps(case, "exhaustive", cols)
    for threads in THREADS:
        ours = case.ours("subset", "best_subset", threads)
        assert np.array_equal(case.answer("members"), members)
        yield Row("The best subset of every size", f"{shape_name(rows, cols)}, {name}", threads, ours, {"leaps": leaps_time})


def print_tours(seeds):
    """No peer runs here, so the slowest seed is printed and makes no row."""
    for name, optimum in (("berlin52", 7542), ("kroA100", 21282)):
        path = REFERENCE / "tsplib" / f"{name}.csv"
        if not path.exists():
            print(f"SKIPPED: {path} is absent")
            continue
        case = Case(cities=np.loadtxt(path, delimiter=",", skiprows=1))
        runs = []
        for seed in range(seeds):
            seconds = case.ours("evolve", "tour", THREADS[-1], 0.01, optimum=optimum, seed=seed)
            length, generations = case.answer("result")
            assert length == optimum
            runs.append((seconds, generations))
        seconds, generations = np.max(runs, axis=0)
        print(f"{name}: optimal for all {seeds} seeds, within {seconds:.3g} s and "
              f"{generations:.0f} generations")


def run(quick):
    rows, cols, size = (200, 8, 3) if quick else (5000, 50, 15)
    x, y = table(rows, cols, size)
    yield from forward_by_folds("forward", "forward_folds", LinearRegression(), x, y, size, 10)
    yield from forward_by_bic(x, y, size)
    for cols, correlation in [(16, 0.5)] if quick else [(36, 0), (36, 0.5), (40, 0)]:
        yield from best_subset(f"correlation {correlation}", *table(1000, cols, cols // 2, correlation))
    yield from best_subset("a shared factor", *shared_factor_table(800, 16 if quick else 34))
    rows, cols, size = (200, 6, 2) if quick else (2000, 20, 5)
    yield from forward_by_folds("forward with k-NN", "forward_knn", KNeighborsRegressor(),
                                *table(rows, cols, size), size, 5)
    print_tours(2 if quick else 20)
