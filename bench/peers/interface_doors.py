"""Times each door of one subject on one shape of table, on our side and on the peers'."""

import functools
import os
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from threadpoolctl import threadpool_limits

from harness import Case, best_time, built_program
from interface_models import Chain
from interface_subjects import forest_percent, ridge
from interface_tables import LEVELS, tables

LIBRARY_DOORS = ["fit", "predict", "one", "cv", "save", "load"]
PROGRAM_DOORS = ["program_fit", "program_predict"]
CHECKED = 5000  # rows of each answer, as in interfaces.hpp
SINGLES = 100  # rows that `one` takes, as in doors.cpp
SECONDS = 0.02  # a call that takes longer is timed twice, or once from half a second


@dataclass
class Timed:
    seconds: float
    answer: np.ndarray = None
    memory: float = None  # bytes; on our side only


def needs_files(doors):
    return bool({"save", "load", "program_predict"} & set(doors))


def program_name(subject, shape, files):
    return f"interfaces_{subject.family}_{shape.scalar}{'_files' * files}"


def write_pickle(model, path):
    """As safely as we save: to the disk under another name, and then renamed."""
    with open(path.with_suffix(".draft"), "wb") as file:
        pickle.dump(model, file, pickle.HIGHEST_PROTOCOL)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, path)


def read_pickle(path):
    with open(path, "rb") as file:
        return pickle.load(file)


def out_of_fold(make, x, y, folds, workers=1):
    """Each row's prediction without its fold, with less overhead than `cross_val_predict`. Negative folds are not tested."""
    predicted = np.zeros(len(y))

    def refit(fold):
        kept, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        predicted[held] = make().fit(x.take(kept, 0), y.take(kept)).predict(x.take(held, 0))

    with ThreadPoolExecutor(workers) as pool:
        list((pool.map if workers > 1 else map)(refit, range(int(folds.max()) + 1)))
    return predicted


class Trial:
    def __init__(self, subject, shape):
        self.subject, self.shape = subject, shape
        self.x, self.y, self.queries, self.truth = tables(shape.rows, shape.cols, shape.scalar, subject.kind)
        self.case = Case(x=self.x, y=self.y, queries=self.queries)
        self.folder = self.case.folder
        if shape.order == "column":
            self.x, self.queries = np.asfortranarray(self.x), np.asfortranarray(self.queries)

    def ours(self, doors, files):
        """{door: Timed}. `files` chooses the program that can save."""
        subject, shape = self.subject, self.shape
        wanted = [door for door in LIBRARY_DOORS if door in doors or door == "save" and needs_files(doors)]
        results = self.case.all_ours(
            program_name(subject, shape, files), f"({'|'.join(wanted)})", shape.threads, SECONDS,
            subject=subject.name, by_column=int(shape.order == "column"), levels=LEVELS * (subject.kind == "labels"),
            rounds=subject.rounds[shape.long], percent=forest_percent(shape)) if wanted else {}
        timed = {door: Timed(result["best"], None if door == "save" else self.case.answer(door), result.get("bytes"))
                 for door, result in results.items() if door in doors}
        if "program_fit" in doors:
            seconds = self.command("fit", self.training_file, "--target", "y", "--model", subject.command[0],
                                   "--save", self.folder / "fitted.json")
            self.command("predict", self.folder / "fitted.json", self.csv("first", self.queries[:CHECKED]),
                         "--output", self.folder / "out.csv")
            timed["program_fit"] = Timed(seconds, self.written_predictions())
        if "program_predict" in doors:
            seconds = self.command("predict", self.folder / "model.json", self.query_file,
                                   "--output", self.folder / "out.csv")
            timed["program_predict"] = Timed(seconds, self.written_predictions())
        return timed

    def theirs(self, make, doors):
        """{door: Timed} for one peer. Cross-validation takes the folds that `ours` left."""
        step, threads, path = self.subject.step, self.shape.threads, self.folder / "model.pickle"
        x, y, queries, first = self.x, self.y, self.queries, self.queries[:CHECKED]
        make_whole = (lambda: Chain(make(), ridge())) if step else make
        timed = {}

        def time(door, call, answer=lambda result: result[:CHECKED], pools=threads):
            seconds, result = best_time(call, pools, SECONDS)
            timed[door] = Timed(seconds, np.array(answer(result), np.float64))
            return result

        def use(fitted):
            return fitted.transform if step else fitted.predict

        if set(doors) - {"cv", "program_fit"}:
            model = time("fit", lambda: make().fit(x) if step else make().fit(x, y), lambda made: use(made)(first))
        if "predict" in doors:
            time("predict", lambda: use(model)(queries))
        if "one" in doors:
            one, rows = getattr(model, "one", use(model)), [queries[i:i + 1] for i in range(SINGLES)]
            time("one", lambda: [one(row) for row in rows], lambda made: [np.ravel(each)[-1] for each in made], 1)
        if "cv" in doors:
            folds = self.case.answer("folds").astype(np.int8)
            workers = 1 if self.subject.threaded or len(y) <= 100 else threads
            time("cv", lambda: out_of_fold(make_whole, x, y, folds, workers), pools=threads // workers)
        if needs_files(doors):
            with threadpool_limits(threads):
                whole = make_whole().fit(x, y) if step else model
            timed["save"] = Timed(best_time(lambda: write_pickle(whole, path), threads, SECONDS)[0])
        if "load" in doors:
            time("load", lambda: read_pickle(path), lambda loaded: loaded.predict(first))
        pyarrow.set_cpu_count(threads)
        if "program_predict" in doors:
            time("program_predict", functools.partial(self.predict_script, path, self.query_file),
                 lambda _: self.written_predictions())
        if "program_fit" in doors:
            time("program_fit", functools.partial(self.fit_script, self.training_file), lambda made: made.predict(first))
        return {door: timed[door] for door in doors}

    def fit_script(self, file):
        """What `ockham fit --save` does, with the held-out errors that it keeps for all but least squares."""
        family, make = self.subject.command
        table = pd.read_csv(file, engine="pyarrow")
        y = table.pop("y").to_numpy()
        x = table.to_numpy(np.float64)
        model = make().fit(x, y)
        model.training_error = np.mean((y - model.predict(x)) ** 2)
        if family != "linear":
            folds = np.arange(len(y)) % 5 - (4 if len(y) >= 20_000 else 0)
            errors = np.sort(abs(y - out_of_fold(make, x, y, folds))[folds >= 0])
            model.held_out = errors[::len(errors) // 2000 + 1]
        write_pickle(model, self.folder / "fitted.pickle")
        return model

    def predict_script(self, model, file):
        """Arrow reads and writes, since pandas' own writer is many times slower."""
        table = pyarrow.csv.read_csv(file)
        predicted = read_pickle(model).predict(table.to_pandas().to_numpy(np.float64))
        with open(self.folder / "out.csv", "wb") as out:
            pyarrow.csv.write_csv(table.append_column("prediction", [predicted]), out)
            out.flush()
            os.fsync(out.fileno())

    def command(self, *arguments):
        environment = {**os.environ, "OMP_NUM_THREADS": str(self.shape.threads)}
        line = [built_program(), *arguments]
        seconds, done = best_time(lambda: subprocess.run(line, env=environment, capture_output=True), seconds=SECONDS)
        assert done.returncode == 0, done.stderr.decode()
        return seconds

    def csv(self, name, x, **more):
        columns = {f"x{j}": column for j, column in enumerate(x.T)} | more
        table = pyarrow.table({key: pyarrow.array(values, from_pandas=True) for key, values in columns.items()})
        pyarrow.csv.write_csv(table, self.folder / f"{name}.csv")
        return self.folder / f"{name}.csv"

    @functools.cached_property
    def training_file(self):
        return self.csv("training", self.x, y=self.y)

    @functools.cached_property
    def query_file(self):
        return self.csv("queries", self.queries)

    def written_predictions(self):
        return pd.read_csv(self.folder / "out.csv", nrows=CHECKED)["prediction"].to_numpy()

    def shortfall(self, door, worse, better):
        """None if the answer `worse` agrees with `better` or is as accurate; otherwise what is wrong."""
        if door == "save":  # `load` checks what it wrote
            return None
        if worse.shape != better.shape:
            return f"the answers' shapes are {worse.shape} and {better.shape}"
        # A hundredth of a deviation allows for float, and for variances over n or n - 1.
        gap = np.max(np.sqrt(np.mean((worse - better) ** 2, 0)) / (better.std(0) + 1e-300))
        if gap <= 0.01:
            return None
        if self.subject.step and door in ("fit", "predict", "one"):
            return f"the answers differ by {gap:.2g} deviations"
        truth = (self.y if door == "cv" else self.truth)[:len(worse)]
        # Capped, so that a formula's rare wild or undefined value counts as one bad row.
        errors = [np.fmin((truth - answer) ** 2, 4 * truth.var()).mean() for answer in (worse, better)]
        chance = 1 + 4 / np.sqrt(len(truth))
        return None if errors[0] <= self.subject.slack * chance * errors[1] else "MSE {:.4g} against {:.4g}".format(*errors)
