"""Test errors of the model that `ockham compare --save` keeps, beside CatBoost's and LightGBM's defaults."""

import io
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median

import catboost
import lightgbm
import numpy as np
import pandas as pd
from harness import REFERENCE, THREADS, Tally, built_program
from numpy.typing import ArrayLike

INDEX = REFERENCE / "tables/index.csv"
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1"}
Table = tuple[str, str, int]  # name, target, training rows
Result = tuple[float, float, str]  # test RMSE, CPU seconds, what was chosen


def tables(quick: bool) -> list[Table]:
    if not INDEX.exists():
        print(f"SKIPPED: {INDEX} is absent")
        return []
    index = pd.read_csv(INDEX)
    found = list(zip(index["table"], index["target"], index["training_rows"], strict=True))
    return [table for table in found if table[0] == "fish_toxicity"] if quick else found


def clipped_mean(ratios: list[float]) -> float:
    """The geometric mean, with no one table counting for more than a half either way."""
    return geometric_mean(min(max(ratio, 2 / 3), 1.5) for ratio in ratios)


def contest(table: Table, program: str) -> dict[str, Result]:
    name, target, training_rows = table
    path = INDEX.with_name(f"{name}.csv")
    rows = pd.read_csv(path)
    x, y = rows.drop(columns=target), rows[target].to_numpy()
    labels = list(x.select_dtypes(exclude="number"))
    x[labels] = x[labels].fillna("missing").astype("category")

    def error(predictions: ArrayLike) -> float:
        return float(np.sqrt(np.mean((y[training_rows:] - np.asarray(predictions)) ** 2)))

    results: dict[str, Result] = {}
    peers = {"CatBoost": catboost.CatBoostRegressor(cat_features=labels, thread_count=1, verbose=0, allow_writing_files=False),
             "LightGBM": lightgbm.LGBMRegressor(n_jobs=1, verbose=-1)}
    for peer, model in peers.items():
        start = time.process_time()
        model.fit(x[:training_rows], y[:training_rows])
        seconds = time.process_time() - start
        results[peer] = (error(model.predict(x[training_rows:])), seconds, "")

    header, *lines = path.read_text().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        train, test, saved = (Path(folder) / file for file in ("train.csv", "test.csv", "model.json"))
        train.write_text("".join([header, *lines[:training_rows]]))
        test.write_text("".join([header, *lines[training_rows:]]))
        for way, options in (("default", []), ("best", ["--best"])):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            output = subprocess.check_output([program, "compare", train, "--target", target, "--save", saved, "--json", *options],
                                             env=ONE_THREAD, stderr=subprocess.DEVNULL)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            predicted = subprocess.check_output([program, "predict", saved, test], env=ONE_THREAD, stderr=subprocess.DEVNULL)
            results[way] = (error(pd.read_csv(io.BytesIO(predicted))["prediction"]),
                            after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(output)["chosen"])
    return results


def run(quick: bool) -> Iterator[Tally]:
    program, chosen = str(built_program()), tables(quick)
    errors: dict[str, list[float]] = {"LightGBM": [], "default": [], "best": []}
    times: dict[str, list[float]] = {way: [] for way in errors}
    with ProcessPoolExecutor(THREADS[-1]) as pool:
        for (name, _, _), results in zip(chosen, pool.map(contest, chosen, [program] * len(chosen)), strict=True):
            error, seconds, _ = results["CatBoost"]
            for way, ratios in errors.items():
                ratios.append(results[way][0] / error)
                times[way].append(results[way][1] / seconds)
            yield Tally("Test RMSE over CatBoost's, by table", name, {
                "CatBoost's RMSE": f"{error:.4g}", "Its CPU time": f"{seconds:.1f} s", "LightGBM": f"{errors['LightGBM'][-1]:.3f}",
                "Default": f"{errors['default'][-1]:.3f}", "Chosen": results["default"][2],
                "`--best`": f"{errors['best'][-1]:.3f}", "CPU time of `--best`": f"{results['best'][1]:.1f} s"})
    for way, title in (("LightGBM", "LightGBM"), ("default", "`compare`"), ("best", "`compare --best`")) if chosen else ():
        yield Tally("Test RMSE and CPU time over CatBoost's", title, {
            "RMSE, geometric mean": f"{clipped_mean(errors[way]):.3f}", "Tables won": sum(ratio < 1 for ratio in errors[way]),
            "Worst": f"{max(errors[way]):.3f}", "Time, median": f"{median(times[way]):.2f}", "Time, worst": f"{max(times[way]):.1f}"})
