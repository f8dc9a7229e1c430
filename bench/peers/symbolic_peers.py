"""One symbolic search by each library, and the test of whether it found a known law."""

import signal
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd
import sympy
from gplearn.genetic import SymbolicRegressor as Gplearn
from pyoperon.sklearn import SymbolicRegressor as Operon

from harness import THREADS, Case, Tally


@dataclass
class Found:
    """A formula in x0, x1, ..., its nodes, its values at the queries, and the seconds it took."""

    text: str
    size: int
    predicted: np.ndarray
    seconds: float


def ockham(x, y, queries, seconds, seed=0):
    case = Case(x=x, y=y, queries=queries)
    took = case.ours("symbolic", "search", THREADS[-1], milliseconds=round(1000 * seconds), seed=seed)
    size, text = (case.folder / "formula").read_text().split("\n")
    return Found(text, int(size), case.answer("predicted"), took)


def operon(x, y, queries, seconds, seed=0):
    """Its size counts a weighted variable as the three nodes that it is in print."""
    model = Operon(allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,tanh,constant,variable",
                   objectives=["r2", "length"], optimizer_iterations=5, population_size=500, generations=10**6,
                   max_evaluations=10**12, model_selection_criterion="bayesian_information_criterion",
                   max_time=max(round(seconds), 1), n_threads=THREADS[-1], random_state=seed)
    start = time.perf_counter()
    model.fit(x, y)
    took = time.perf_counter() - start
    text = model.get_model_string(model.model_, 12, [f"x{j}" for j in range(x.shape[1])])
    return Found(text.replace("^", "**"), model.stats_["model_complexity"], model.predict(queries), took)


def gplearn(x, y, queries, seconds, seed=0):
    """It has no clock, so it is given one generation at a time. It too stops at an exact fit."""
    model = Gplearn(function_set="add sub mul div sqrt log sin cos".split(), generations=0, warm_start=True,
                    feature_names=[f"x{j}" for j in range(x.shape[1])], n_jobs=THREADS[-1], random_state=seed)
    start = time.perf_counter()
    while time.perf_counter() - start < seconds:
        model.set_params(generations=model.generations + 1).fit(x, y)
        if model.run_details_["best_fitness"][-1] < 1e-12 * np.abs(y).mean():
            break
    return Found(str(model), model._program.length_, model.predict(queries), time.perf_counter() - start)


def read(text, names):
    """Text as SymPy, with positive symbols x0, x1, ... for the names."""
    words = {name: sympy.Symbol(f"x{j}", positive=True) for j, name in enumerate(names)}
    calls = {"add": sympy.Add, "mul": sympy.Mul, "sub": lambda a, b: a - b, "div": lambda a, b: a / b,
             "arcsin": sympy.asin}
    return sympy.sympify(text, calls | words)


def rounded(formula, digits):
    return formula.xreplace({number: sympy.Rational(f"{float(number):.{digits}g}")
                             for number in formula.atoms(sympy.Float)})


def without_residue(formula, share):
    """Drops from each sum the terms whose coefficients are under a share of the largest."""
    def pruned(*terms):
        sizes = [abs(term.as_coeff_Mul()[0]) for term in terms]
        return sympy.Add(*(term for term, size in zip(terms, sizes) if size >= share * max(sizes)))
    return formula.replace(sympy.Add, pruned)


def agrees(text, law, count):
    """Whether SymPy shows, in ten seconds, that a formula is the law but for rounded numbers."""
    def give_up(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(10)
    try:
        found = read(text, [f"x{j}" for j in range(count)]).evalf()
        for rewrite in (lambda f: f, sympy.expand, sympy.simplify):
            for share, digits in ((0, 10), (1e-4, 3), (1e-2, 3)):
                a = rounded(rewrite(without_residue(found, share)), digits)
                b = rounded(rewrite(law.evalf()), digits)
                ratio = sympy.simplify(a / b)
                if ratio.is_number and abs(ratio - 1) < 2 * 10.0 ** (1 - digits) or sympy.simplify(a**2 - b**2) == 0:
                    return True
    except (TimeoutError, RecursionError, TypeError, ValueError):
        pass
    finally:
        signal.alarm(0)
    return False


def points(equation, law, rows, generator, widen=1):
    """Uniform points and the law's values. A wider range leaves out those where it is undefined."""
    low, high = (np.array(bounds.split(), float) for bounds in (equation.lows, equation.highs))
    margin = (widen - 1) * (high - low) / 2
    low = np.where(low >= 0, np.maximum(low - margin, low / 2), low - margin)
    x = generator.uniform(low, high + margin, (rows, len(low)))
    with np.errstate(all="ignore"):
        y = sympy.lambdify([sympy.Symbol(f"x{j}", positive=True) for j in range(len(low))], law)(*x.T)
    return np.ascontiguousarray(x[np.isfinite(y)]), y[np.isfinite(y)]


def recover(title, path, searches, seconds, noise=0.0, every=1):
    """A tally for each search over a table of equations. Prints how each fares on each."""
    if not path.exists():
        print(f"SKIPPED: {path} is absent")
        return
    equations = pd.read_csv(path, dtype=str)[::every]
    outcomes = {name: [] for name in searches}
    for equation in equations.itertuples():
        generator = np.random.default_rng(equation.Index)
        law = read(equation.formula, equation.variables.split())
        x, y = points(equation, law, 1000, generator)
        y = y + noise * np.sqrt(np.mean(y**2)) * generator.normal(size=len(y))
        wider, truth = points(equation, law, 1000, generator, widen=1.5)
        for name, search in searches.items():
            found = search(x, y, wider, seconds)
            error = np.linalg.norm(found.predicted - truth) / np.linalg.norm(truth)
            # Operon computes in float, so the peers are only asked for four digits.
            close = error < max(noise, 1e-4)
            exact = close and (noise or name != "Ockham" or error < 1e-8) and agrees(found.text, law, x.shape[1])
            outcomes[name].append((bool(exact), bool(close), found.seconds, equation.name))
            print(f"{equation.name} {name}: {'exact' if exact else 'close' if close else 'missed'}, error {error:.0e}, "
                  f"{found.seconds:.1f} s: {found.text[:120]}", flush=True)
    for name, results in outcomes.items():
        exact, close, seconds_taken, names = zip(*results)
        missed = [equation for equation, found in zip(names, exact) if not found]
        yield Tally(title, name, {"Equations": len(names), "Exact": sum(exact), "Close": sum(close),
                                  "Median time": f"{np.median(seconds_taken):.2g} s",
                                  "Not exact": ", ".join(missed) if len(missed) < 20 else ""})
