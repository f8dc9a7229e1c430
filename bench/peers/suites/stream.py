"""`ockham fit` on a 5 GB file under a cap of 256 MB, against the reader alone."""

import json
import os
import resource
import subprocess

import numpy as np

from harness import THREADS, Case, Row, best_time, built_program
from suites.csv import tables, write_repeated


def run(quick):
    size, cap = (100e6, 128 * 10**6) if quick else (5e9, 256 * 10**6)
    _, table, _ = next(tables(50_000))
    table["y"] = (table["y"] + table.iloc[:, :20].sum(axis=1)).round(6)
    # Repeating the rows changes no coefficient.
    design = np.column_stack([table.iloc[:, :20], np.ones(len(table))])
    slopes = np.linalg.lstsq(design, table["y"])[0][:20]
    case = Case()
    path = case.folder / "table.csv"
    repeats = write_repeated(path, table, size)
    command = [built_program(), "fit", path, "--target", "y", "--json"]

    for threads in THREADS:
        reader = min(case.ours("csv", "read_chunks", threads) for _ in range(2))
        seconds, output = best_time(
            lambda: subprocess.check_output(
                command, env={**os.environ, "OMP_NUM_THREADS": str(threads)},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))),
            seconds=1.5 * reader)
        result = json.loads(output)
        assert result["streamed"] and result["rows"] == repeats * len(table)
        assert np.allclose(list(result["coefficients"].values()), slopes, rtol=1e-10, atol=0)
        yield Row("Streamed least squares, against only reading", f"{size / 1e9:g} GB, 20 columns",
                  threads, seconds, {"CsvReader": reader})
