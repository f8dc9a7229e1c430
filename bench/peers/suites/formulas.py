"""Formulas for the ten real tables: Operon in ten seconds, and Ockham in half of that."""

import numpy as np
from sklearn.metrics import r2_score

from harness import REAL_TABLES, THREADS, Tally, real_table
from symbolic_peers import ockham, operon

TITLE = "Formulas for real tables"


def tally(name, ours, theirs):
    """Each side is a test R², a size and seconds."""
    columns = {}
    for heading, style, mine, other in zip(("R²", "nodes", "time"), ("{:.3f}", "{:.0f}", "{:.1f} s"), ours, theirs):
        columns |= {f"Ockham {heading}": style.format(mine), f"Operon {heading}": style.format(other)}
    return Tally(TITLE, name, columns)


def run(quick):
    seconds, medians = 1 if quick else 10, []
    for name in ["yacht"] if quick else REAL_TABLES:
        if not (table := real_table(name)):
            continue
        x, y = table
        runs = []
        for seed in range(1 if quick else 3):
            test, train = np.split(np.random.default_rng(seed).permutation(len(y)), [len(y) // 4])
            found = [search(x[train], y[train], x[test], share * seconds, seed, THREADS[-1])
                     for search, share in ((ockham, 0.49), (operon, 1))]
            runs.append([(r2_score(y[test], each.predicted) if np.isfinite(each.predicted).all() else -np.inf,
                          each.size, each.seconds) for each in found])
        medians.append(np.median(runs, axis=0))
        yield tally(name, *medians[-1])
    if medians:
        yield tally("Median", *np.median(medians, axis=0))
