"""Five epochs of least squares on sparse rows."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import snapml
import vowpalwabbit
from harness import REFERENCE, TYPES, Case, Row, best_time, shape_name
from numpy.typing import NDArray
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, normalize

EPOCHS = 5
Vector = NDArray[np.float64]
Predict = Callable[[sparse.csr_matrix], Vector]


def from_columns(columns: NDArray[np.int64], values: Vector, cols: int) -> sparse.csr_matrix:
    """A row for each row of `columns`. Values that share a column are added."""
    rows, each = columns.shape
    matrix = sparse.csr_matrix((values.ravel(), columns.ravel(), np.arange(rows + 1) * each), (rows, cols))
    matrix.sum_duplicates()
    return matrix


def tables(rows: int) -> Iterator[tuple[str, sparse.csr_matrix, Vector, bool]]:
    """Each one's name, features and target, and whether its columns are on different scales."""
    generator = np.random.default_rng(1)

    def zipf(cols: int, each: int) -> NDArray[np.int64]:
        return np.floor(cols ** generator.random((rows, each))).astype(np.int64) - 1

    def target(x: sparse.csr_matrix, noise: float) -> Vector:
        signal = x @ generator.normal(size=x.shape[1])
        return np.asarray(signal / signal.std() + noise * generator.normal(size=rows))

    words = normalize(from_columns(generator.permutation(50_000)[zipf(50_000, 40)], np.ones((rows, 40)), 50_000))
    yield "words", words, target(words, 0.3), False
    yield "words, noisy", words, target(words, 1), False
    hashes = (zipf(10_000, 12) * 12 + np.arange(12)) * 2654435761 % 2**20
    labels = from_columns(hashes, np.ones(hashes.shape), 2**20)
    yield "hashed labels", labels, target(labels, 0.3), False
    even = from_columns(generator.integers(10_000, size=(rows, 20)), generator.normal(size=(rows, 20)), 10_000)
    y = target(even, 0.3)
    yield "evenly spread", even, y, False
    yield "scales from 1e-3 to 1e3", even @ sparse.diags(10 ** generator.uniform(-3, 3, 10_000)), y, True

    path = REFERENCE / "tables/ames.csv"
    if path.exists():
        table = pd.read_csv(path)
        price = table.pop("Sale_Price").to_numpy(np.float64)
        yield "ames", sparse.csr_matrix(pd.get_dummies(table).to_numpy(np.float64)), price / price.std(), True
    else:
        print(f"SKIPPED: {path} is absent")


# Each peer fits, and returns its way to predict.


def scikit_learn(step: float, average: bool, scale: bool, x: sparse.csr_matrix, y: Vector) -> Predict:
    sgd = SGDRegressor(penalty=None, max_iter=EPOCHS, tol=None, eta0=step, average=average, random_state=1)
    predict: Predict = (make_pipeline(MaxAbsScaler(), sgd) if scale else sgd).fit(x, y).predict
    return predict


def snap_ml(dual: bool, scale: bool, x: sparse.csr_matrix, y: Vector) -> Predict:
    """Coordinate descent on ridge regression, which is what it has for this job."""
    scaler = MaxAbsScaler().fit(x).transform if scale else lambda rows: rows
    model = snapml.LinearRegression(max_iter=EPOCHS, tol=0, dual=dual, fit_intercept=True, n_jobs=1)
    model.fit(scaler(x), y)
    return lambda rows: np.asarray(model.predict(scaler(rows)))


def vowpal_wabbit(folder: Path, x: sparse.csr_matrix, y: Vector, test: sparse.csr_matrix) -> tuple[float, Vector]:
    """The time of its default updates over its binary cache, which is made untimed, and its predictions."""

    def run_with(options: str) -> None:
        vowpalwabbit.Workspace(f"--quiet {options}").finish()

    for name, rows, truth in (("train", x, y), ("test", test, np.zeros(test.shape[0]))):
        text = io.BytesIO()
        dump_svmlight_file(rows.astype(np.float32), truth, text)
        (folder / name).write_bytes(b"\n".join(line.replace(b" ", b" | ", 1) for line in text.getvalue().split(b"\n")))
    fit = (f"-b {int(x.shape[1] - 1).bit_length()} --holdout_off --passes {EPOCHS} -d {folder}/train "
           f"--cache_file {folder}/cache")
    run_with(f"{fit} -f {folder}/model")
    run_with(f"-t -i {folder}/model -d {folder}/test -p {folder}/predicted")
    return best_time(partial(run_with, fit))[0], np.loadtxt(folder / "predicted")


def rmse(truth: Vector, predicted: Vector) -> float:
    return float(np.sqrt(np.mean((truth - predicted) ** 2)))


def run(quick: bool) -> Iterator[Row]:
    for name, features, target, scale in tables(2000 if quick else 125_000):
        count = len(target) * 4 // 5
        truth, scratch = target[count:], Case()
        wabbit, predicted = vowpal_wabbit(scratch.folder, features[:count], target[:count], features[count:])
        wabbit_error = rmse(truth, predicted)
        for type_name, kind in TYPES.items():
            whole = features.astype(kind)
            whole.sort_indices()
            x, y, test = whole[:count], target[:count].astype(kind), whole[count:]
            case = Case(starts=whole.indptr.astype(np.float64), columns=whole.indices.astype(np.float64),
                        values=whole.data, y=y)
            ours = case.ours("sparse_sgd", f"fit<{type_name}>", cols=x.shape[1], epochs=EPOCHS)

            # A peer gets its shortest time and its lowest error, even from different settings.
            times, errors = {"Vowpal Wabbit": wabbit}, {"Vowpal Wabbit": wabbit_error}
            step = 1 if name.startswith("words") else 0.02
            settings = [("scikit-learn", partial(scikit_learn, step * factor, average, scale))
                        for factor in (0.5, 3) for average in (False, True)]
            settings += [("Snap ML", partial(snap_ml, dual, scale)) for dual in (False, True)]
            for peer, fit in settings:
                seconds, predict = best_time(partial(fit, x, y))
                times[peer] = min(seconds, times.get(peer, np.inf))
                errors[peer] = min(errors.get(peer, np.inf), rmse(truth, predict(test)))
            yield Row("Sparse SGD: five epochs", f"{name}, {shape_name(*x.shape)} {type_name}", 1, ours, times,
                      {"Test RMSE, ours": f"{rmse(truth, case.answer('predicted')):.3f}",
                       **{f"{peer}'s": f"{error:.3f}" for peer, error in errors.items()},
                       "scikit-learn ÷ ours": f"{times['scikit-learn'] / ours:.1f}"})
