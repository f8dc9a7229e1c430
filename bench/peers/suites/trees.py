"""One exact tree, a forest and boosting: fitting, and predicting in a batch.

Ockham reads doubles. scikit-learn and XGBoost get the floats that they would convert them to.
"""

import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from harness import REAL_TABLES, THREADS, Case, Row, best_time, real_table, shape_name

# Rows, columns and the trees in a forest.
SHAPES = [(1000, 10, 100), (200_000, 20, 16), (2_000_000, 10, 4)]


def friedman(rows, cols, generator):
    """Friedman's first problem: five of the columns matter."""
    x = generator.random((rows, cols))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return x, y + generator.normal(size=rows)


def tables(quick):
    """Each case's name, forest size, training rows, test rows, and how much our test MSE may exceed a peer's."""
    generator = np.random.default_rng(5)
    for rows, cols, trees in [(1000, 10, 20)] if quick else SHAPES:
        test = friedman(5000 if quick else 100_000, cols, generator)
        yield shape_name(rows, cols), trees, friedman(rows, cols, generator), test, 1.1 if rows < 10_000 else 1.03
    for name in ["concrete"] if quick else REAL_TABLES:
        if table := real_table(name):
            x, y = table
            held, kept = np.split(generator.permutation(len(y)), [len(y) // 5])
            held = generator.choice(held, 20_000)  # enough that no peer's call overhead counts
            yield name, 100, (x[kept], y[kept]), (x[held], y[held]), 1.1 + 15 / np.sqrt(len(y))


# Each peer's setting fits, and returns a function that predicts the queries.


def scikit_learn(model, x, y, queries):
    x, queries = np.asfortranarray(x, np.float32), queries.astype(np.float32)

    def fit():
        model.fit(x, y)
        return lambda: model.predict(queries)
    return fit


def light_gbm(x, y, queries, threads, layout):
    def fit():
        options = {"num_leaves": 31, "min_data_in_leaf": 20, "num_threads": threads, "verbose": -1, layout: True}
        model = lightgbm.train(options, lightgbm.Dataset(x, y), 100)
        return lambda: model.predict(queries, num_threads=threads)
    return fit


def xg_boost(x, y, queries, threads, **shape):
    x, queries = x.astype(np.float32), queries.astype(np.float32)

    def fit():
        options = {"eta": 0.1, "min_child_weight": 20, "lambda": 0, "nthread": threads, **shape}
        model = xgboost.train(options, xgboost.QuantileDMatrix(x, y, nthread=threads), 100)
        return lambda: model.inplace_predict(queries)
    return fit


def run(quick):
    for name, trees, (x, y), (queries, truth), slack in tables(quick):
        case = Case(x=x, y=y, queries=queries)

        def error(predicted):
            return np.mean((truth - predicted) ** 2)

        def theirs(peer, fit, threads):
            fitting, predict = best_time(fit, threads)
            predicting, predicted = best_time(predict, threads, 0.1)
            return peer, fitting, predicting, error(predicted)

        def compare(title, benchmark, threads, results, count=1, allowed=slack):
            """Each peer's first setting counts, and its others if they predict as well as we do."""
            fitting = case.ours("trees", benchmark, threads, trees=count)
            ours = error(case.answer("predicted"))
            fits, predictions, errors = {}, {}, []
            for peer, peer_fitting, peer_predicting, peer_error in results:
                if peer not in fits or peer_error <= 1.02 * ours:
                    fits[peer] = min(peer_fitting, fits.get(peer, np.inf))
                    predictions[peer] = min(peer_predicting / len(truth), predictions.get(peer, np.inf))
                    errors.append(peer_error)
            assert ours <= allowed * max(errors), f"{title}, {name}: our test MSE is {ours}, the peers' {errors}"
            label = f"{name}, {count} trees" if benchmark == "forest" else name
            yield Row(f"{title}: fitting", label, threads, fitting, fits,
                      {"Test MSE ÷ best peer's": f"{ours / min(errors):.3f}"})
            yield Row(f"{title}: predicting a row in a batch", label, threads,
                      case.answer("predict_seconds")[0] / len(truth), predictions)

        # scikit-learn's single tree uses one thread, and breaks the many ties of a full tree at random.
        single = [theirs("scikit-learn", scikit_learn(DecisionTreeRegressor(random_state=1), x, y, queries), 1)]
        for threads in THREADS:
            yield from compare("A full tree", "tree", threads, single, allowed=slack**2)

            forest = RandomForestRegressor(trees, max_features=(x.shape[1] + 1) // 2, n_jobs=threads, random_state=1)
            results = [theirs("scikit-learn", scikit_learn(forest, x, y, queries), threads)]
            yield from compare("Forest", "forest", threads, results, trees)

            settings = [("LightGBM", light_gbm(x, y, queries, threads, layout))
                        for layout in ("force_row_wise", "force_col_wise")]
            settings += [("XGBoost", xg_boost(x, y, queries, threads, **shape))
                         for shape in ({"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0}, {"max_depth": 5})]
            results = [theirs(peer, fit, threads) for peer, fit in settings]
            yield from compare("Boosting, 100 trees of 31 leaves", "boosting", threads, results, 100)
