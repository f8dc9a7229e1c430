"""k-NN on data that is not a normal cloud, and choosing k."""

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import THREADS, Case, Row, best_time, real_table, shape_name
from knn_peers import SCANS, TREES, Contest


def tables(rows, quick):
    generator = np.random.default_rng(3)
    total = rows + rows // 20
    for cols in (4, 32):
        noise = generator.normal(size=(total, cols))
        centres = generator.normal(size=(100, cols))[generator.integers(100, size=total)]
        yield f"{shape_name(rows, cols)}, 100 clusters", centres + 0.05 * noise
        yield f"{shape_name(rows, cols)}, copies of 100 points", centres
        yield f"{shape_name(rows, cols)}, 1.7e9 from the origin", noise + 1.7e9
    for cols in (7, 12):
        yield f"{shape_name(rows, cols)}, normal", generator.normal(size=(total, cols))
    for name in [] if quick else ["abalone", "kin8nm", "power_plant", "california_housing"]:
        if table := real_table(name):
            yield name, generator.permutation(StandardScaler().fit_transform(table[0]))


def run(quick):
    for name, values in tables(2000 if quick else 50_000, quick):
        count = max(len(values) // 21, 1000 * (not quick))
        contest = Contest(values[count:], values[:count], TREES + SCANS)
        methods = [contest.ours("batch", k=10, method=method) for method in (1, 2)]
        for threads, ours, peers, inexact in contest.compare(10):
            yield Row("k-NN on other data, k = 10: a query in a batch", name, threads, ours, peers,
                      {"Wrong neighbours": inexact, "Ours ÷ our better method": f"{ours / min(methods):.2f}"})

    generator = np.random.default_rng(4)
    x = generator.normal(size=(500 if quick else 10_000, 10))
    y = np.sin(x[:, 0]) + x[:, 1] * x[:, 2] + generator.normal(size=len(x))
    case = Case(x=x, y=y)
    for threads in THREADS:
        ours = case.ours("knn", "tune<double>", threads)
        # Brute force is scikit-learn's fastest here, and uses the threads itself.
        search = GridSearchCV(make_pipeline(StandardScaler(), KNeighborsRegressor(algorithm="brute")),
                              {"kneighborsregressor__n_neighbors": range(1, 31)},
                              scoring="neg_mean_squared_error", cv=PredefinedSplit(case.answer("folds")))
        seconds, _ = best_time(lambda: search.fit(x, y), threads)
        assert np.allclose(case.answer("scores"), -search.cv_results_["mean_test_score"], 1e-9, 0)
        yield Row("k-NN: choosing k from 1 to 30 by 10 folds", shape_name(*x.shape), threads, ours,
                  {"GridSearchCV": seconds})
