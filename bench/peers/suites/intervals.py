"""`ockham compare --save` and `predict --intervals` on the test rows of twenty real tables."""

import io
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from harness import REFERENCE, Tally, built_program
from numpy.typing import NDArray

TABLE = "Prediction intervals of 95%"
Values = NDArray[np.float64]


def interval_score(y: Values, lower: Values, upper: Values) -> float:
    """Winkler's score: the width, and 2 / 0.05 times each miss."""
    return float(np.mean(upper - lower + 40 * (np.maximum(lower - y, 0) + np.maximum(y - upper, 0))))


def predictions(name: str, target: str, training_rows: int) -> tuple[str, pd.DataFrame]:
    """The family that is chosen on the training rows, and the test rows with their intervals."""
    header, *rows = (REFERENCE / "tables" / f"{name}.csv").read_text().splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.json"
        compare = [built_program(), "compare", "-", "--target", target, "--save", model, "--json"]
        result = subprocess.check_output(compare, input="".join([header, *rows[:training_rows]]), text=True)
        predict = [built_program(), "predict", model, "-", "--intervals"]
        test = "".join([header, *rows[training_rows:]])
        output = subprocess.check_output(predict, input=test, text=True, stderr=subprocess.DEVNULL)
    return json.loads(result)["chosen"], pd.read_csv(io.StringIO(output))


def run(quick: bool) -> Iterator[Tally]:
    index = REFERENCE / "tables/index.csv"
    if not index.exists():
        print(f"SKIPPED: {index} is absent")
        return
    skewed = []
    for entry in pd.read_csv(index).head(1 if quick else None).itertuples():
        chosen, table = predictions(entry.table, entry.target, entry.training_rows)
        y, centre, lower, upper = table[[entry.target, "prediction", "lower", "upper"]].to_numpy(float).T
        holds = (lower <= y) & (y <= upper)
        fifths = np.array_split(holds[np.argsort(centre, kind="stable")], 5)
        margin = np.quantile(np.abs(y - centre), 0.95)
        ratio = interval_score(y, lower, upper) / interval_score(y, centre - margin, centre + margin)
        skewness = table[entry.target].skew()
        if abs(skewness) > 1:
            skewed.append(ratio)
        columns = {
            "Model": chosen,
            "Test rows": len(y),
            "Holds": f"{holds.mean():.1%}",
            "Worst fifth": f"{min(fifth.mean() for fifth in fifths):.1%}",
            "Skewness": f"{skewness:.1f}",
            "Score ÷ one width's": f"{ratio:.2f}",
        }
        yield Tally(TABLE, entry.table, columns)
    summary = dict.fromkeys(columns, "") | {"Score ÷ one width's": f"{geometric_mean(skewed):.2f}"}
    yield Tally(TABLE, "Geometric mean where the skewness is beyond ±1", summary)
