"""The whole of `ockham compare`, from starting the program to its answer, on all cores.

The peers are already imported, and their worker processes already running.
"""

import json
import os
import subprocess

import compare_peers
from harness import REAL_TABLES, REFERENCE, THREADS, Row, best_time, built_program
from report import duration

TABLES = ["yacht", "energy", "concrete", "winequality-red", "california_housing"]


def run(quick):
    program, threads, warm = built_program(), THREADS[-1], False
    for name in TABLES[:1] if quick else TABLES:
        path, (target, dropped) = REFERENCE / "real" / f"{name}.csv", REAL_TABLES[name]
        if not path.exists():
            print(f"SKIPPED: {path} is absent")
            continue

        def ours(*options):
            command = [program, "compare", path, "--target", target, "--json", *options]
            command += [f"--drop={column}" for column in dropped]
            return json.loads(subprocess.check_output(command, env={**os.environ, "OMP_NUM_THREADS": str(threads)}))

        def theirs():
            return compare_peers.compare(path, target, dropped, threads)

        warm = warm or theirs()
        whole, _ = best_time(ours, threads, 1)
        shared, result = best_time(lambda: ours("--models", ",".join(compare_peers.FAMILIES)), threads, 1)
        peer, (ranking, _) = best_time(theirs, threads)

        # The two sides draw different splits, so their scores agree only to within the folds' noise.
        scores = {entry["family"]: entry for entry in result["candidates"]}
        for family in ("linear", "knn", "forest", "boosting"):
            limit = 1.1 * ranking[family] + 4 * scores[family]["cv_rmse_standard_error"]
            assert scores[family]["cv_rmse"] <= limit, f"{name}, {family}: {scores[family]} against {ranking[family]}"
        quality = result["candidates"][0]["cv_rmse"] / min(ranking.values())
        yield Row("A whole comparison", name, threads, shared, {"scikit-learn and LightGBM": peer},
                  {"Ockham with `formula` too": duration(whole), "Best RMSE ÷ peers'": f"{quality:.2f}"})
