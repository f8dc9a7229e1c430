"""Peers behind one interface: `fit(x, y)` gives something that pickles, and has `predict` and perhaps `one`.

Each takes the shortest path that its library offers, which is often shorter than the usual one.
"""

import ctypes

import faiss
import lightgbm
import numpy as np
import xgboost
from pykdtree.kdtree import KDTree as PykdTree
from pyoperon.sklearn import SymbolicRegressor
from scipy.interpolate import CubicSpline
from scipy.optimize import curve_fit
from scipy.spatial import KDTree as ScipyTree
from sklearn.preprocessing import PolynomialFeatures
from statsmodels.regression.quantile_regression import QuantReg

from harness import native, pointer


class Scaler:
    """Standardises as Ockham does, in fewer passes than `StandardScaler`."""

    def fit_transform(self, x):
        self.centre = x.mean(0, np.float64).astype(x.dtype)
        z = x - self.centre
        self.factor = 1 / np.sqrt(np.einsum("ij,ij->j", z, z) / (len(x) - 1) + 1e-30)
        z *= self.factor
        return z

    def transform(self, x):
        return (x - self.centre) * self.factor


class Linear:
    """A linear estimator, by default on standardised columns, which predicts by one product."""

    def __init__(self, estimator, scale=True):
        self.estimator, self.scale = estimator, scale

    def fit(self, x, y):
        scaler = Scaler()
        self.estimator.fit(scaler.fit_transform(x) if self.scale else x, y)
        slopes, self.level = self.estimator.coef_, float(np.ravel(self.estimator.intercept_)[0])
        if self.scale:
            slopes = slopes * scaler.factor
            self.level -= float(slopes @ scaler.centre)
        self.slopes = slopes.astype(x.dtype)
        return self

    def predict(self, x):
        return x @ self.slopes + self.level


class Chain:
    """A step and then a model, without the overhead of `Pipeline`."""

    def __init__(self, step, model):
        self.step, self.model = step, model

    def fit(self, x, y):
        self.model.fit(self.step.fit_transform(x), y)
        return self

    def predict(self, x):
        return self.model.predict(self.step.transform(x))


class Median:
    """statsmodels' median regression, by reweighting, stopped at three digits. Ours is exact."""

    def fit(self, x, y):
        line = QuantReg(y, np.column_stack([np.ones(len(x)), x]), hasconst=True).fit(p_tol=1e-3, max_iter=50).params
        self.intercept_, self.coef_ = line[0], line[1:]


class TextbookRecursion:
    """Recursive least squares on the covariance, in native/recursive.cpp."""

    def fit(self, x, y):
        line, rows, y = np.empty(x.shape[1] + 1), np.ascontiguousarray(x, np.float64), y.astype(np.float64)
        native("recursive").recursive_fit(pointer(rows), pointer(y), *map(ctypes.c_long, x.shape), pointer(line))
        self.intercept_, self.coef_ = line[0], line[1:]


class Neighbors:
    """The mean of the five nearest. A subclass sets `index` in `build`, and has `search`."""

    def __init__(self, threads):
        self.threads = threads

    def fit(self, x, y):
        self.points, self.targets = np.ascontiguousarray(x), y
        self.build()
        return self

    def predict(self, x):
        return self.targets[self.search(np.ascontiguousarray(x))].mean(1)


class PykdNeighbors(Neighbors):
    def build(self):
        self.index = PykdTree(self.points)

    def search(self, x):
        return self.index.query(x, 5, sqr_dists=True)[1]

    # Its tree does not pickle, so loading builds it again.
    def __getstate__(self):
        return self.points, self.targets

    def __setstate__(self, state):
        self.fit(*state)


class ScipyNeighbors(Neighbors):
    def build(self):
        self.index, self.points = ScipyTree(self.points, 32, compact_nodes=False, balanced_tree=False), None

    def search(self, x):
        return self.index.query(x, 5, workers=self.threads if len(x) > 1000 else 1)[1]


class FaissNeighbors(Neighbors):
    def build(self):
        faiss.cvar.distance_compute_blas_threshold = 20  # as in knn_peers.py
        self.index = faiss.IndexFlatL2(self.points.shape[1])
        self.index.add(self.points)
        self.points = None

    def search(self, x):
        return self.index.search(x, 5)[1]


class Trees:
    """scikit-learn's tree or forest, whose single rows skip its checks and its pool of threads."""

    def __init__(self, estimator):
        self.estimator = estimator

    def fit(self, x, y):
        self.estimator.fit(np.asfortranarray(x, np.float32), y)
        return self

    def predict(self, x):
        return self.estimator.predict(x)

    def one(self, row):
        row, trees = row.astype(np.float32), getattr(self.estimator, "estimators_", [self.estimator])
        return sum(tree.tree_.predict(row) for tree in trees) / len(trees)


class LightGbm:
    def __init__(self, rounds, threads):
        self.rounds, self.threads = rounds, threads

    def fit(self, x, y):
        options = {"min_data_in_leaf": 10, "min_data_in_bin": 1, "num_threads": self.threads, "verbose": -1,
                   "force_col_wise" if x.shape[1] > 16 else "force_row_wise": True}
        self.booster = lightgbm.train(options, lightgbm.Dataset(x, y), self.rounds)
        return self

    def predict(self, x):
        return self.booster.predict(x, num_threads=self.threads if len(x) > 1 else 1)


class XgBoost(LightGbm):
    def fit(self, x, y):
        options = {"eta": 0.1, "min_child_weight": 10, "lambda": 0, "max_depth": 5, "nthread": self.threads}
        self.booster = xgboost.train(options, xgboost.QuantileDMatrix(x, y, nthread=self.threads), self.rounds)
        return self

    def predict(self, x):
        return self.booster.inplace_predict(x)


class Operon:
    """A search of fixed length on at most 1,024 rows, which is what one of our islands takes."""

    def __init__(self, generations, threads):
        self.search = SymbolicRegressor(
            allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,constant,variable", population_size=100,
            generations=generations, optimizer_iterations=3, max_length=30, n_threads=threads, random_state=1)

    def fit(self, x, y):
        self.search.fit(x[:1024], y[:1024])
        self.search.individuals_ = self.search.pareto_front_ = None  # the population does not pickle
        return self

    def predict(self, x):
        return self.search.predict(x)


class Decay:
    """SciPy's `curve_fit` of a exp(-b x0) + c x1 + d, with its exact Jacobian."""

    @staticmethod
    def value(x, a, b, c, d):
        return a * np.exp(-b * x[0]) + c * x[1] + d

    @staticmethod
    def jacobian(x, a, b, *_):
        decay = np.exp(-b * x[0])
        return np.array([decay, -a * x[0] * decay, x[1], np.ones_like(decay)])

    def fit(self, x, y):
        found, _ = curve_fit(self.value, np.array(x.T[:2], np.float64, order="C"), y, np.ones(4), jac=self.jacobian,
                             col_deriv=True, check_finite=False)
        self.numbers = found.tolist()
        return self

    def predict(self, x):
        return self.value(x.T, *self.numbers)


class Terms:
    """The columns, and three functions of them. With nothing to learn, a fit only checks the table."""

    def fit(self, x):
        assert np.isfinite(x).all()
        return self

    def transform(self, x):
        return np.column_stack([x, np.log(x[:, 0]), x[:, 1] * x[:, 2], x[:, 3] / x[:, 0]])

    def fit_transform(self, x):
        return self.fit(x).transform(x)


class Powers(Terms):
    def fit(self, x):
        self.powers = PolynomialFeatures(include_bias=False).fit(x)
        return super().fit(x)

    def transform(self, x):
        return self.powers.transform(x)


class NaturalSplines(Terms):
    """Ockham's basis by SciPy: each spline is 1 at one knot and 0 at the others, and straight outside them."""

    def fit(self, x):
        self.splines = []
        for knots in map(np.unique, np.quantile(x, np.linspace(0, 1, 5), axis=0).T):
            spline = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")
            for end, beyond in ((knots[0], -1), (knots[-1], 1)):
                slope, value = spline(end, 1), spline(end)
                line = np.array([0 * slope, 0 * slope, slope, value + min(beyond, 0) * slope])
                spline.extend(line[:, None], np.array([end + beyond], np.float64))
            self.splines.append(spline)
        return self

    def transform(self, x):
        return np.concatenate([spline(column) for spline, column in zip(self.splines, x.T)], 1, dtype=x.dtype)
