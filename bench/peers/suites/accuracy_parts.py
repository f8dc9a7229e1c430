"""How much worse `compare --best` predicts without each of its parts."""

import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from harness import THREADS, Tally, program
from suites.accuracy import INDEX, ONE_THREAD, Table, clipped_mean, tables

PARTS = {"blend": "`blend`", "log": "the log scale", "gp": "`gp`", "additive": "`additive`", "pls": "`pls`",
         "boosting": "`boosting`", "forest": "`forest`"}


def run(quick: bool) -> Iterator[Tally]:
    bench = program("accuracy")

    def errors(table: Table) -> dict[str, float]:
        name, target, training_rows = table
        output = subprocess.check_output([bench, INDEX.with_name(f"{name}.csv"), target, str(training_rows), *PARTS], env=ONE_THREAD, text=True)
        return {line.split("\t")[0]: float(line.split("\t")[1]) for line in output.splitlines()}

    chosen = tables(quick)
    with ThreadPoolExecutor(THREADS[-1]) as pool:
        results = list(pool.map(errors, chosen))
    for part, title in PARTS.items() if chosen else ():
        ratios = [result[part] / result["best"] for result in results]
        most, table = max(zip(ratios, chosen, strict=True))
        yield Tally("Test RMSE without a part, over that with it", f"Without {title}",
                    {"Geometric mean": f"{clipped_mean(ratios):.3f}", "Least": f"{min(ratios):.3f}", "Most": f"{most:.3f}", "On": table[0]})
