"""Shuffled SGD for least squares."""

import ctypes

import numpy as np
import vowpalwabbit
from sklearn.linear_model import SGDRegressor

from harness import THREADS, TYPES, Case, Row, best_time, native, pointer, shape_name

SHAPES = [(10_000, 32), (1_000_000, 8), (1_000_000, 32), (100_000, 256)]

# Each peer takes the epochs, and returns the slopes followed by the intercept.


def scikit_learn(x, y, average):
    def fit(epochs):
        model = SGDRegressor(penalty=None, max_iter=epochs, tol=None, average=average, random_state=1,
                             eta0=min(0.01, 0.3 / x.shape[1])).fit(x, y)
        return np.append(model.coef_, model.intercept_)
    return fit


def ensmallen(x, y, batch):
    def fit(epochs):
        out = np.empty(x.shape[1] + 1)
        # About the best constant step: it just forgets the start within the run.
        step = ctypes.c_double(7 / (epochs * len(x)))
        native("sgd").ensmallen_fit(x.itemsize, pointer(x), pointer(y), *x.shape, epochs, batch, step, pointer(out))
        return out
    return fit


def vowpal_wabbit(x, y, folder):
    """Five passes over its own binary cache, which is made beforehand and untimed. It cannot shuffle."""
    text, cache = folder / "vw.txt", folder / "vw.cache"
    line = "%.6g | " + " ".join(f"{j}:%.6g" for j in range(x.shape[1]))
    np.savetxt(text, np.column_stack([y, x]), fmt=line)

    def fit(epochs):
        workspace = vowpalwabbit.Workspace(
            f"--quiet --sgd -l 0.05 --holdout_off --passes {epochs} -d {text} --cache_file {cache}")
        workspace.finish()

    fit(1)
    return best_time(lambda: fit(5))[0]


def run(quick):
    generator = np.random.default_rng(1)
    for rows, cols in [(5000, 8)] if quick else SHAPES:
        features = generator.normal(size=(rows, cols))
        target = 1 + features @ generator.normal(size=cols) / np.sqrt(cols) + generator.normal(size=rows)
        design = np.column_stack([features, np.ones(rows)])
        floor = np.mean((target - design @ np.linalg.solve(design.T @ design, design.T @ target)) ** 2)

        def excess(predicted):
            return np.mean((target - predicted) ** 2) / floor - 1

        # Its time is proportional to the rows, and its text slow to write, so it gets 20,000.
        sample, scratch = min(rows, 20_000), Case()
        wabbit = vowpal_wabbit(features[:sample], target[:sample], scratch.folder) * rows / sample

        for type_name, kind in TYPES.items():
            x, y = features.astype(kind), target.astype(kind)
            case, name = Case(x=x, y=y), f"{shape_name(rows, cols)} {type_name}"
            settings = [("scikit-learn", scikit_learn(x, y, average)) for average in (False, True)]
            settings += [("ensmallen", ensmallen(x, y, batch)) for batch in (1, 32)]

            def ours(epochs, threads=1):
                return case.ours("sgd", f"fit<{type_name}>", threads, epochs=epochs), excess(case.answer("predicted"))

            def theirs(fit, epochs):
                seconds, parameters = best_time(lambda: fit(epochs))
                return seconds, excess(design @ parameters)

            peers, errors = {"Vowpal Wabbit": wabbit}, []
            for peer, fit in settings:
                seconds, error = theirs(fit, 5)
                peers[peer] = min(seconds, peers.get(peer, seconds))
                errors.append(error)
            limit = case.ours("sgd", f"read_only<{type_name}>")
            for threads in THREADS:  # no peer uses a second thread
                seconds, error = ours(5, threads)
                assert error <= min(errors), f"{name}: our excess error is {error}, a peer's {min(errors)}"
                yield Row("SGD: five epochs", name, threads, seconds, peers,
                          {"Excess MSE, ours": f"{error:.0e}", "Best peer's": f"{min(errors):.0e}",
                           "Ours ÷ limit": f"{seconds / limit:.1f}",
                           "scikit-learn ÷ ours": f"{peers['scikit-learn'] / seconds:.1f}"})

            def time_to_converge(attempt):
                for epochs in (1, 2, 3, 5, 8, 12, 20, 40, 80):
                    seconds, error = attempt(epochs)
                    if error <= 1e-3:
                        return seconds
                    if seconds > 1.5:
                        break
                return np.inf

            peers = {}
            for peer, fit in settings:
                seconds = time_to_converge(lambda epochs: theirs(fit, epochs))
                if seconds < peers.get(peer, np.inf):
                    peers[peer] = seconds
            if peers:
                yield Row("SGD: to within 0.1% of the least-squares MSE", name, 1, time_to_converge(ours), peers)
