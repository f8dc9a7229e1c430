"""One symbolic search by each library, and the test of whether it found a known law."""

import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import sympy
from gplearn.genetic import SymbolicRegressor as Gplearn
from harness import Case
from numpy.typing import NDArray
from pyoperon.sklearn import SymbolicRegressor as Operon

Array = NDArray[np.float64]


@dataclass
class Found:
    """A formula in x0, x1, ..., its nodes, its values at the queries, and the seconds it took."""

    text: str
    size: int
    predicted: Array
    seconds: float
    front: list[Array] = field(default_factory=list)  # the values of each formula that is listed


Search = Callable[[Array, Array, Array, float], Found]


def ockham(x: Array, y: Array, queries: Array, seconds: float, seed: int = 0, threads: int = 1,
           linear: bool = False) -> Found:
    case = Case(x=x, y=y, queries=queries)
    took = case.ours("symbolic", "search", threads, milliseconds=round(1000 * seconds), seed=seed, linear=int(linear))
    size, text = (case.folder / "formula").read_text().split("\n")
    return Found(text, int(size), case.answer("predicted"), took, list(case.answer("front").reshape(len(queries), -1).T))


def float_unit(values: Array) -> float:
    """A power of ten to divide by, for values that are so far from 1 that their products would leave float's range."""
    power = np.round(np.log10(np.median(abs(values)) or 1))
    return float(10**power) if abs(power) > 4 else 1


def operon(x: Array, y: Array, queries: Array, seconds: float, seed: int = 0, threads: int = 1) -> Found:
    """Its size counts a weighted variable as the three nodes that it is in print."""
    model = Operon(allowed_symbols="add,sub,mul,div,pow,square,sqrt,exp,log,sin,cos,tanh,constant,variable",
                   objectives=["r2", "length"], optimizer_iterations=5, population_size=500, generations=10**6,
                   max_evaluations=10**12, model_selection_criterion="bayesian_information_criterion",
                   max_time=max(round(seconds), 1), n_threads=threads, random_state=seed)
    units, unit = np.array([float_unit(column) for column in x.T]), float_unit(y)
    start = time.perf_counter()
    model.fit(x / units, y / unit)
    took = time.perf_counter() - start
    names = [f"x{j}" if units[j] == 1 else f"(x{j}/{units[j]})" for j in range(x.shape[1])]
    text = model.get_model_string(model.model_, 12, names).replace("^", "**")
    values = [unit * model.evaluate_model(tree, queries / units).astype(float)
              for tree in [model.model_, *(member["tree"] for member in model.pareto_front_)]]
    return Found(text if unit == 1 else f"{unit}*({text})", model.stats_["model_complexity"], values[0], took, values[1:])


def gplearn(x: Array, y: Array, queries: Array, seconds: float) -> Found:
    """It has no clock, so it is given one generation at a time. It too stops at an exact fit."""
    model = Gplearn(function_set=["add", "sub", "mul", "div", "sqrt", "log", "sin", "cos"], generations=0,
                    warm_start=True, feature_names=[f"x{j}" for j in range(x.shape[1])], random_state=0)
    start = time.perf_counter()
    while time.perf_counter() - start < seconds:
        model.set_params(generations=model.generations + 1).fit(x, y)
        if model.run_details_["best_fitness"][-1] < 1e-12 * np.abs(y).mean():
            break
    return Found(str(model), model._program.length_, model.predict(queries), time.perf_counter() - start)


SEARCHES: dict[str, Search] = {"Ockham": ockham, "Ockham-linear": partial(ockham, linear=True),
                               "Operon": operon, "gplearn": gplearn}


def read(text: str, names: Sequence[str]) -> sympy.Expr:
    """Text as SymPy, with positive symbols x0, x1, ... for the names."""
    words = {name: sympy.Symbol(f"x{j}", positive=True) for j, name in enumerate(names)}
    calls = {"add": sympy.Add, "mul": sympy.Mul, "sub": lambda a, b: a - b, "div": lambda a, b: a / b,
             "arcsin": sympy.asin}
    return sympy.sympify(text, calls | words)


def function_of(formula: sympy.Expr, count: int) -> Callable[[Array], Array]:
    """What `read` gave, as a function of a table with `count` columns."""
    function = sympy.lambdify([sympy.Symbol(f"x{j}", positive=True) for j in range(count)], formula)

    def values(x: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(function(*x.T))
    return values


def rounded(formula: sympy.Expr, digits: int) -> sympy.Expr:
    return formula.xreplace({number: sympy.Rational(f"{float(number):.{digits}g}")
                             for number in formula.atoms(sympy.Float)})


def without_residue(formula: sympy.Expr, share: float) -> sympy.Expr:
    """Drops from each sum the terms whose coefficients are under a share of the largest."""
    def pruned(*terms: sympy.Expr) -> sympy.Expr:
        sizes = [abs(term.as_coeff_Mul()[0]) for term in terms]
        return sympy.Add(*(term for term, size in zip(terms, sizes) if size >= share * max(sizes)))
    return formula.replace(sympy.Add, pruned)


def agrees(text: str, law: sympy.Expr, count: int) -> bool:
    """Whether SymPy shows, in ten seconds, that a formula is the law but for rounded numbers."""
    def give_up(*_: object) -> None:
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
