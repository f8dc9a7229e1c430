"""What `ockham compare` does, in scikit-learn and LightGBM: the same families, tuned alike in the same
number of folds. They have no search for formulas, and try 10 pruning penalties where we try all."""

import warnings
from math import comb

import lightgbm
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import HuberRegressor, LassoCV, LinearRegression, RidgeCV, SGDRegressor
from sklearn.model_selection import GridSearchCV, GroupKFold, GroupShuffleSplit, KFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

MSE = "neg_mean_squared_error"
INNER = KFold(5, shuffle=True, random_state=0)

# Each family takes (x, y, threads), and returns a function that predicts.


def plain(make):
    return lambda x, y, threads: make(len(y)).fit(x, y).predict


def subset(x, y, threads):
    def bic(columns):
        residuals = y - LinearRegression().fit(x[:, columns], y).predict(x[:, columns])
        return len(y) * np.log(np.mean(residuals**2)) + len(columns) * np.log(len(y))

    chosen, least = [], np.inf
    while rest := [j for j in range(x.shape[1]) if j not in chosen]:
        score, best = min((bic([*chosen, j]), j) for j in rest)
        if score >= least:
            break
        chosen, least = [*chosen, best], score
    model = LinearRegression().fit(x[:, chosen], y)
    return lambda queries: model.predict(queries[:, chosen])


def polynomial(x, y, threads):
    numeric = np.array([len(np.unique(column)) > 2 for column in x.T])
    count, most = int(numeric.sum()), min(300, len(y) / 3, 4 * np.sqrt(len(y))) - np.sum(~numeric)
    tried = []

    def attempt(degree, products):
        def expand(rows):
            powers = ([PolynomialFeatures(degree, include_bias=False).fit_transform(rows[:, numeric])] if products
                      else [rows[:, numeric] ** k for k in range(1, degree + 1)])
            return np.hstack([*powers, rows[:, ~numeric]])
        tried.append((-cross_val_score(LinearRegression(), expand(x), y, cv=INNER, scoring=MSE).mean(),
                      len(tried), degree, expand))

    attempt(1, False)
    for degree in range(2, 7):
        if degree <= min(tried)[2] + 2:
            for products, terms in ((False, count * degree), (True, comb(count + degree, degree) - 1)):
                if terms <= most:
                    attempt(degree, products)
    return make_pipeline(FunctionTransformer(min(tried)[3]), LinearRegression()).fit(x, y).predict


def tree(x, y, threads):
    grid = {"ccp_alpha": np.var(y) * np.geomspace(1e-5, 1e-2, 10)}
    search = GridSearchCV(DecisionTreeRegressor(min_samples_leaf=2, random_state=0), grid, scoring=MSE,
                          cv=KFold(10, shuffle=True, random_state=0), n_jobs=threads)
    return search.fit(x, y).predict


def knn(x, y, threads):
    grid = {"n_neighbors": [1, 2, 3, 5, 7, 10, 15, 20, 30, 50], "weights": ["uniform", "distance"]}
    return GridSearchCV(KNeighborsRegressor(), grid, scoring=MSE, cv=INNER, n_jobs=threads).fit(x, y).predict


def forest(x, y, threads):
    def make(trees, share, leaf, **more):
        return RandomForestRegressor(trees, max_features=int(np.ceil(share * x.shape[1])), min_samples_leaf=leaf,
                                     n_jobs=threads, random_state=0, **more).fit(x, y)

    def attempt(*setting):
        return make(25, *setting, oob_score=True).oob_score_, *setting

    tried = [attempt(1 / 3, 1), attempt(2 / 3, 1)]
    if tried[1] > tried[0]:
        tried.append(attempt(1, 1))
    tried.append(attempt(max(tried)[1], 5))
    return make(100, *max(tried)[1:]).predict


def boosting(x, y, threads):
    shared = {"min_data_in_leaf": int(np.clip(len(y) // 100, 1, 20)), "max_bin": int(np.clip(len(y) // 8, 64, 255)),
              "num_threads": threads, "verbose": -1, "force_col_wise": True, "metric": "l2"}
    x_fit, x_held, y_fit, y_held = train_test_split(x, y, test_size=0.2, random_state=0)
    part = lightgbm.Dataset(x_fit, y_fit, params=shared)
    held = lightgbm.Dataset(x_held, y_held, reference=part)
    tried = []
    for leaves in (6, 31):
        trial = lightgbm.train({**shared, "num_leaves": leaves}, part, 1000, valid_sets=[held],
                               callbacks=[lightgbm.early_stopping(30, verbose=False)])
        tried.append((trial.best_score["valid_0"]["l2"], leaves, trial.best_iteration))
    _, leaves, rounds = min(tried)
    model = lightgbm.train({**shared, "num_leaves": leaves}, lightgbm.Dataset(x, y), rounds)
    return lambda queries: model.predict(queries, num_threads=threads)


FAMILIES = {
    "mean": plain(lambda rows: DummyRegressor()),
    "subset": subset,
    "linear": plain(lambda rows: LinearRegression()),
    "lasso": plain(lambda rows: LassoCV(alphas=50, eps=1e-4, cv=INNER)),
    "ridge": plain(lambda rows: RidgeCV(rows * np.geomspace(1e3, 1e-5, 50))),
    "robust": plain(lambda rows: HuberRegressor(epsilon=1.345)),
    "sgd": plain(lambda rows: SGDRegressor(penalty=None, random_state=0)),
    "polynomial": polynomial,
    "tree": tree,
    "knn": knn,
    "forest": forest,
    "boosting": boosting,
}


def errors(family, x, y, train, test, threads):
    """The squared errors on `test` of a fit to `train`."""
    with threadpool_limits(threads), warnings.catch_warnings(action="ignore"):
        prepare = make_pipeline(SimpleImputer(), StandardScaler()).fit(x[train])
        predict = FAMILIES[family](prepare.transform(x[train]), y[train], threads)
        return (y[test] - predict(prepare.transform(x[test]))) ** 2


def compare(path, target, dropped, threads):
    """Each family's cross-validated RMSE, and the test RMSE of the one that is chosen."""
    with open(path) as file:
        separator = ";" if ";" in file.readline() else ","
    table = pd.read_csv(path, sep=separator).rename(columns=str.strip).drop(columns=dropped)
    copies = table.groupby(list(table), dropna=False).ngroup().to_numpy()
    x, y = pd.get_dummies(table.drop(columns=target)).to_numpy(np.float64), table[target].to_numpy(np.float64)
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=0).split(x, y, copies))
    folds = list(GroupKFold(5, shuffle=True, random_state=0).split(train, groups=copies[train]))

    slow_first = list(reversed(FAMILIES))
    results = Parallel(threads)(delayed(errors)(family, x, y, train[fit], train[held], 1)
                                for family in slow_first for fit, held in folds)
    scores = dict(zip(slow_first, np.reshape([result.mean() for result in results], (-1, len(folds)))))
    best = min(scores.values(), key=np.mean)
    chosen = next(family for family in FAMILIES
                  if np.mean(scores[family] - best) <= np.std(scores[family] - best, ddof=1) / np.sqrt(len(folds)))
    ranking = {family: np.sqrt(np.mean(score)) for family, score in scores.items()}
    return ranking, np.sqrt(errors(chosen, x, y, train, test, threads).mean())
