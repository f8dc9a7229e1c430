"""Reading long and short files, against both of pandas' fast engines."""

import numpy as np
import pandas as pd
import pyarrow

from harness import THREADS, Case, Row, best_time


def tables(rows):
    """Each kind of file: its name, its table, and how pandas writes and reads it."""
    generator = np.random.default_rng(1)
    numbers = pd.DataFrame(generator.normal(size=(rows, 21)), columns=[*(f"x{j}" for j in range(20)), "y"])
    mixed = (numbers * 100).round(2)
    for j in range(0, 20, 4):
        mixed[f"x{j}"] = generator.integers(0, 5000, rows)
    mixed["x1"] = generator.choice(["north", "south", "east", "far west, coast"], rows)
    mixed["x2"] = mixed["x2"].mask(generator.random(rows) < 0.1)
    yield "6 decimals", numbers.round(6), {}
    yield "17 digits", numbers, {}
    yield "integers, labels and gaps", mixed, {}
    yield "semicolons and decimal commas", numbers.round(4), {"sep": ";", "decimal": ","}


def texts(rows):
    """Narrow tables with text in them: a name, a table, and how pandas reads it and writes it."""
    generator = np.random.default_rng(2)
    numbers = pd.DataFrame(generator.normal(size=(rows, 4)).round(3), columns=list("abcy"))
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(generator.integers(0, 10**8, rows), unit="s")

    def beside(**columns):
        return pd.DataFrame(columns).join(numbers)

    yield "every cell quoted", numbers, {}, {"quoting": 1}
    yield "dates and times", beside(day=times.date, time=times), {"parse_dates": ["day", "time"]}, {}
    yield "5,000 labels", beside(label=[f"c{k}" for k in generator.integers(0, 5000, rows)]), {}, {}
    yield "quotes inside quotes", beside(label=[f'said "no" {k}' for k in generator.integers(0, 50, rows)]), {}, {}
    yield "an identifier in each row", beside(key=[f"id{k:07}" for k in generator.permutation(rows)]), {}, {}


def write_repeated(path, table, size, **form):
    """Writes the table's rows over and over, up to about `size` bytes. Returns how often."""
    header, body = table.to_csv(index=False, **form).encode().split(b"\n", 1)
    repeats = max(1, round(size / len(body)))
    with open(path, "wb") as file:
        file.write(header + b"\n")
        for _ in range(repeats):
            file.write(body)
    return repeats


def compare(heading, name, table, form, size, writing=None):
    case = Case()
    path = case.folder / "table.csv"
    write_repeated(path, table, size, **(form if writing is None else writing))
    long = size > 1e8
    for threads in THREADS:
        seconds, peers = case.ours("csv", "read_whole", threads, 1 if long else 0.2), {}
        pyarrow.set_cpu_count(threads)
        pd.set_option("mode.max_threads", threads)
        for engine in ("c", "pyarrow"):
            peers[f"pandas, {engine}"], theirs = best_time(
                lambda: pd.read_csv(path, engine=engine, **form), threads, 1 if long else 0.2)
            numeric = theirs.drop(columns="y").select_dtypes("number")
            ours = case.answer("sums")[theirs.columns.get_indexer(numeric.columns)]
            assert np.allclose(ours, numeric.sum(skipna=False), rtol=1e-9, equal_nan=True)
        peak, matrix = case.answer("memory")
        assert not long or peak < 1.5 * matrix, f"{name} took {peak / matrix:.2f} times its matrix"
        yield Row(heading, name, threads, seconds, peers,
                  {"Peak memory, in matrices": f"{peak / matrix:.2f}"} if long else {})


def run(quick):
    for name, table, form in tables(2000 if quick else 50_000):
        yield from compare("Reading 200 MB of CSV", name, table, form, 1e6 if quick else 200e6)
    for name, table, form in tables(1000):
        yield from compare("Reading 1,000 rows of CSV", name, table, form, 0)
    for name, table, form, writing in texts(2000 if quick else 200_000):
        yield from compare("Reading 200,000 rows with text", name, table, form, 0, writing)
