"""Additive models against R's mgcv, and partial least squares against R's pls, on one thread."""

import os
import subprocess
from collections.abc import Iterator

import numpy as np
from harness import CONDA, Case, Row, real_table, shape_name

# The script's `fit()` is timed. It then prints the best time, and what `answer(model)` returns.
TIMED = """
arguments <- commandArgs(TRUE)
read <- function(name) {
    file <- file(file.path(arguments[1], name), "rb")
    on.exit(close(file))
    header <- readBin(file, "integer", 3, size = 8)
    matrix(readBin(file, "double", header[1] * header[2]), header[1], byrow = TRUE)
}
x <- read("x"); y <- read("y")[, 1]; queries <- read("queries")
%s
best <- Inf; spent <- 0
while (spent < 0.5) {
    start <- Sys.time()
    model <- fit()
    took <- as.numeric(Sys.time() - start, units = "secs")
    best <- min(best, took); spent <- spent + took
}
cat(sprintf("%%.17g", c(best, answer(model))))
"""

# Cubic regression splines, mgcv's quickest, of its default size or as large as a column allows.
MGCV = """
suppressMessages(library(mgcv))
sizes <- pmin(10, apply(x, 2, function(column) length(unique(column))))
names <- paste0("X", seq_along(sizes))
terms <- ifelse(sizes > 2, sprintf("s(%s, bs = 'cr', k = %d)", names, sizes), names)
formula <- reformulate(terms, "y")
table <- data.frame(x, y)
fit <- function() {
    if (arguments[2] == "gam") gam(formula, data = table, method = "REML")
    else bam(formula, data = table, discrete = TRUE)
}
answer <- function(model) predict(model, data.frame(queries))
"""

PLS = """
suppressMessages(library(pls))
fit <- function() plsr(y ~ x, ncomp = as.integer(arguments[2]), scale = TRUE, validation = "CV", segments = 10)
answer <- function(model) predict(model, queries, ncomp = as.integer(arguments[3]))
"""

REAL = ["concrete", "airfoil", "abalone", "power_plant", "california_housing"]
Table = tuple[np.ndarray, np.ndarray]


def in_r(case: Case, script: str, *arguments: object) -> tuple[float, np.ndarray]:
    path = case.folder / "peer.R"
    path.write_text(TIMED % script)
    one_thread = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output([CONDA / "bin/Rscript", path, case.folder, *map(str, arguments)], env=one_thread)
    numbers = np.array(output.split(), float)
    return numbers[0], numbers[1:]


def gu_wahba(rows: int, cols: int, noise: float, generator: np.random.Generator) -> Table:
    """The function of mgcv's own examples, which reads three of the columns."""
    x = generator.random((rows, cols))
    a, b, c = x.T[:3]
    y = 2 * np.sin(np.pi * a) + np.exp(2 * b) + 0.2 * c**11 * (10 - 10 * c) ** 6 + 1e4 * c**3 * (1 - c) ** 10
    return x, y + noise * generator.normal(size=rows)


def additive_tables(quick: bool) -> Iterator[tuple[str, Table, Table]]:
    generator = np.random.default_rng(3)
    for rows, cols in [(400, 4)] if quick else [(400, 4), (4000, 10), (100_000, 10)]:
        yield shape_name(rows, cols), gu_wahba(rows, cols, 2, generator), gu_wahba(5000, cols, 0, generator)
    for name in [] if quick else REAL:
        if table := real_table(name):
            x, y = table
            held, kept = np.split(generator.permutation(len(y)), [len(y) // 4])
            yield name, (x[kept], y[kept]), (x[held], y[held])


def additive(name: str, train: Table, test: Table) -> Row:
    case = Case(x=train[0], y=train[1], queries=test[0])

    def error(predicted: np.ndarray) -> float:
        return float(np.sqrt(np.mean((test[1] - predicted) ** 2)))

    times, errors = {}, []
    for function in ["gam", "bam"] if len(train[1]) < 10_000 else ["bam"]:
        times[f"mgcv's {function}"], predicted = in_r(case, MGCV, function)
        errors.append(error(predicted))
    case.ours("smooth", "additive", pairs=10)
    with_pairs = error(case.answer("predicted")) / min(errors)
    seconds = case.ours("smooth", "additive", pairs=0)
    ratio = error(case.answer("predicted")) / min(errors)
    assert ratio < 1.15, f"{name}: our test RMSE is {ratio} times mgcv's"
    return Row("Additive models", name, 1, seconds, times,
               {"Test RMSE ÷ mgcv's best": f"{ratio:.3f}", "The same with pairs": f"{with_pairs:.3f}"})


def pls(rows: int, cols: int) -> Row:
    """Mixtures of twelve overlapping bands, of which the target is the share of one."""
    generator = np.random.default_rng(4)
    bands = np.exp(-(((np.linspace(0, 1, cols) - np.linspace(0, 1, 12)[:, None]) / 0.12) ** 2))
    shares = generator.random((rows + 100, 12))
    x = shares @ bands + 0.002 * generator.normal(size=(rows + 100, cols))
    case = Case(x=x[100:], y=shares[100:, 5] + 0.01 * generator.normal(size=rows), queries=x[:100])
    seconds = case.ours("smooth", "pls", components=20)
    chosen, tried = case.answer("components").astype(int)
    theirs, predicted = in_r(case, PLS, tried, chosen)
    assert np.allclose(case.answer("predicted"), predicted, rtol=0, atol=1e-7)
    label = f"{shape_name(rows, cols)}, {tried} components"
    return Row("Partial least squares, with 10 folds", label, 1, seconds, {"pls": theirs})


def run(quick: bool) -> Iterator[Row]:
    for table in additive_tables(quick):
        yield additive(*table)
    for shape in [(150, 100)] if quick else [(150, 100), (200, 2000), (10_000, 200)]:
        yield pls(*shape)
