"""Least squares, and its cross-validation without refits."""

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge

from harness import THREADS, Case, Row, best_time, native, pointer, shape_name

SHAPES = [(1_000_000, 8), (1_000_000, 32), (100_000, 256)]


def table(rows, cols):
    generator = np.random.default_rng(1)
    x = generator.normal(size=(rows, cols))
    return x, 1 + x @ generator.normal(size=cols) + generator.normal(size=rows)


# Each peer is prepared untimed, and gives a call that returns the slopes.


def eigen_qr(x, y, repeats=1):
    by_column, out = np.ascontiguousarray(np.vstack([x.T, np.ones(len(x))])), np.empty(x.shape[1])

    def fit():
        native("linear").eigen_qr(pointer(by_column), pointer(y), *x.shape, repeats, pointer(out))
        return out
    return fit


def mlpack(x, y):
    out = np.empty(x.shape[1])

    def fit():
        native("linear").mlpack_fit(pointer(x), pointer(y), *x.shape, pointer(out))
        return out
    return fit


def cholesky_ridge(x, y):
    # Without a copy it centres its input in place, which changes no slope.
    own = x.copy()
    return lambda: Ridge(alpha=0, solver="cholesky", copy_X=False).fit(own, y).coef_


def linear_regression(x, y):
    return lambda: LinearRegression().fit(x, y).coef_


PEERS = {"scikit-learn Ridge": cholesky_ridge, "scikit-learn LinearRegression": linear_regression,
         "Eigen QR": eigen_qr, "mlpack": mlpack}


def check(name, ours, theirs):
    assert np.allclose(ours, theirs, rtol=0, atol=1e-9), f"{name} differs by {abs(ours - theirs).max()}"


def run(quick):
    native("linear")  # loads its thread pools before any are held
    for rows, cols in [(5000, 8)] if quick else SHAPES:
        x, y = table(rows, cols)
        case = Case(x=x, y=y)
        for threads in THREADS:
            seconds, peers = case.ours("linear", "fit<double>", threads), {}
            for name, prepare in PEERS.items():
                peers[name], slopes = best_time(prepare(x, y), threads)
                check(name, case.answer("slopes"), slopes)

            def in_fits(benchmark):
                return f"{case.ours('linear', f'{benchmark}<double>', threads) / seconds:.1f}"

            costs = {"Leave-one-out, in fits": in_fits("leave_one_out")}
            first = LinearRegression().fit(x[1:], y[1:]).predict(x[:1])
            check("leave-one-out", case.answer("predicted")[:1], first)
            costs["10-fold"] = in_fits("ten_fold")
            costs["10-fold of 10 ridge penalties"] = in_fits("ten_fold_ridge_path")
            yield Row("Least squares", shape_name(rows, cols), threads, seconds, peers, costs)

    x, y = table(50, 3)
    case = Case(x=x, y=y)
    seconds = case.ours("linear", "thousand_fits<double>")
    bare, slopes = best_time(eigen_qr(x, y, 1000))
    check("Eigen QR", case.answer("slopes"), slopes)
    yield Row("Least squares: 1,000 small fits against a bare solve", "50×3", 1, seconds, {"Eigen QR": bare})
