"""Every learner and step through every door, on a covering design of tables."""

import csv
import sys
import time
import warnings
from dataclasses import dataclass, replace
from statistics import geometric_mean

import sklearn

from harness import BUILD, THREADS, Tally, build, native
from interface_doors import (LIBRARY_DOORS, PROGRAM_DOORS, SINGLES, Trial, needs_files, program_name, read_pickle,
                             write_pickle)
from interface_subjects import SUBJECTS
from interface_tables import NARROW, Shape
from report import duration, times

FOLDER = BUILD / "interfaces"
HEADINGS = {"fit": "Fit", "predict": "Batch", "one": "One row", "cv": "5 folds", "save": "Save", "load": "Load",
            "program_fit": "`ockham fit`", "program_predict": "`ockham predict`"}
GROWN = ["fit", "predict", "cv"]
MANY = THREADS[-1]


@dataclass
class Result:
    subject: str
    door: str
    shape: Shape
    ours: float
    memory: float
    peer: str = ""
    theirs: float = None

    @property
    def ratio(self):
        return self.theirs / self.ours


def growth_shapes(quick):
    """A short table, one a hundred times as long, and that on more threads, all at the same settings."""
    long = Shape(2000 if quick else 1_000_000, NARROW, "double", "row", 1, long=True)
    return replace(long, rows=200 if quick else 10_000), long, replace(long, threads=MANY)


def design(subject, quick):
    """(shape, doors, whether peers run). Each door meets each value of each factor beside a peer."""
    def wide(cols):
        return cols // subject.narrower

    def doors(shape):
        program = shape.scalar == "double" and not subject.step
        return (LIBRARY_DOORS + ["program_fit"] * bool(program and subject.command)
                + ["program_predict"] * bool(program and (subject.command or not shape.long)))

    shapes = [Shape(100, NARROW, "double", "row", 1), Shape(100, wide(20), "float", "column", MANY)]
    if not quick:
        shapes += [Shape(10_000, NARROW, "float", "row", 1), Shape(10_000, wide(48), "double", "column", MANY)]
        shapes += [Shape(10_000, wide(48), "float", "row", 1)] * (not subject.heavy)
    yield from ((shape, doors(shape), True) for shape in shapes)
    if subject.long:
        short, long, threaded = growth_shapes(quick)
        yield from ((shape, GROWN, False) for shape in dict.fromkeys([short, long]) if shape != threaded)
        yield threaded, doors(threaded), True
        if not (subject.heavy or quick):
            yield Shape(long.rows, wide(24), "float", "column", 1, long=True), ["fit", "predict"], True


def peers_of(trial, doors, reuse):
    """{peer: {door: Timed}}, measured now or taken from the last run that measured them."""
    path = FOLDER / "peers" / f"{trial.subject.name} {trial.shape}.pickle"
    known = read_pickle(path) if path.exists() else {}
    makers = trial.subject.peers(trial.shape)
    for name, make in makers.items():
        needed = [door for door in doors if not (reuse and door in known.get(name, {}))]
        known.setdefault(name, {}).update(trial.theirs(make, needed))
    write_pickle(known, path)
    return {name: known[name] for name in makers}


def compare(trial, doors, with_peers, files, reuse, faults):
    """A result for each door. The first peer counts, and any other that is as accurate as we are."""
    ours = trial.ours(doors, files)
    peers = peers_of(trial, doors, reuse) if with_peers else {}
    for door, timed in ours.items():
        calls = SINGLES if door == "one" else 1
        result = Result(trial.subject.name, door, trial.shape, timed.seconds / calls, timed.memory)
        if peers:
            (name, first), *others = ((name, peer[door]) for name, peer in peers.items())
            if fault := trial.shortfall(door, timed.answer, first.answer):
                faults.append(f"{result.subject}, {door}, {trial.shape}, against {name}: {fault}")
            counted = [(first.seconds, name)] + [(peer.seconds, other) for other, peer in others
                                                 if not trial.shortfall(door, peer.answer, timed.answer)]
            seconds, result.peer = min(counted)
            result.theirs = seconds / calls
        yield result


def write_cases(results):
    """All cases to a file, and the worst to the terminal."""
    ranked = sorted((result for result in results if result.peer), key=lambda result: result.ratio)
    with open(FOLDER / "cases.csv", "w", newline="") as file:
        out = csv.writer(file)
        out.writerow("subject door rows columns scalar order threads ours peer theirs ratio bytes".split())
        for each in ranked + [result for result in results if not result.peer]:
            shape = each.shape
            out.writerow([each.subject, each.door, shape.rows, shape.cols, shape.scalar, shape.order, shape.threads,
                          each.ours, each.peer, each.theirs, f"{each.ratio:.3g}" if each.peer else "", each.memory])
    print(f"The worst of the {len(ranked)} ratios in {file.name}:")
    for each in ranked[:40]:
        print(f"{each.ratio:7.3f}×  {each.subject:15}{each.door:16}{each.shape!s:29}"
              f"{duration(each.ours):>8}, {each.peer} {duration(each.theirs)}")


def ratio_cells(results):
    cells = {}
    for door, heading in HEADINGS.items():
        ratios = [result.ratio for result in results if result.door == door and result.peer]
        cells[heading] = f"{times(min(ratios))} ({times(geometric_mean(ratios))})" if ratios else ""
    return cells


def growth_cells(results, quick):
    shapes = growth_shapes(quick)
    growth, memory, gain = [], [], []
    for door in GROWN:
        found = {result.shape: result for result in results if result.door == door}
        if not all(shape in found for shape in shapes):
            return None
        short, long, threaded = (found[shape] for shape in shapes)
        growth.append(f"{long.ours / short.ours:.0f}")
        memory.append(f"{short.memory / short.shape.rows:.0f} → {long.memory / long.shape.rows:.0f}")
        gain.append(f"{long.ours / threaded.ours:.1f}" if long.ours > 0.01 else "–")
    return {"Time, 1M rows ÷ 10k": ", ".join(growth), "Peak bytes a row, 10k → 1M": ", ".join(memory),
            f"Gain from {MANY} threads": ", ".join(gain)}


def run(quick, only=None, doors=None, shapes=(), reuse_peers=False):
    known = {"only": {name for subject in SUBJECTS for name in (subject.name, subject.family)}, "doors": set(HEADINGS)}
    for option, given in (("only", only), ("doors", doors)):
        if not set(given or ()) <= known[option]:
            sys.exit(f"--{option} takes any of {', '.join(sorted(known[option]))}")
    doors = doors or LIBRARY_DOORS + PROGRAM_DOORS
    plan = [(subject, shape, chosen, with_peers)
            for subject in SUBJECTS if not only or {subject.name, subject.family} & set(only)
            for shape, offered, with_peers in design(subject, quick)
            if (chosen := [door for door in offered if door in doors]) and all(word in str(shape) for word in shapes)]
    files = needs_files(doors)
    build({program_name(subject, shape, files) for subject, shape, *_ in plan})
    native("recursive")
    (FOLDER / "peers").mkdir(parents=True, exist_ok=True)

    results, faults, start = [], [], time.perf_counter()
    with warnings.catch_warnings(action="ignore"), sklearn.config_context(assume_finite=True,
                                                                          skip_parameter_validation=True):
        for subject, shape, chosen, with_peers in plan:
            print(f"{time.perf_counter() - start:4.0f} s: {subject.name}, {shape}", flush=True)
            try:
                results += compare(Trial(subject, shape), chosen, with_peers, files, reuse_peers, faults)
            except Exception as error:  # reported with the others, once the rest has been measured
                faults.append(f"{subject.name}, {shape}: {error!r}")
    write_cases(results)

    own = {name: [result for result in results if result.subject == name]
           for name in dict.fromkeys(result.subject for result in results)}
    for name, some in own.items():
        yield Tally("Every door: the worst ratio, and the geometric mean", f"`{name}`", ratio_cells(some))
    for name, some in own.items():
        if cells := growth_cells(some, quick):
            yield Tally("Growth and threads: fit, batch, 5 folds", f"`{name}`", cells)
    if faults:
        sys.exit("\n".join(["These cases failed, so nothing is published:", *faults]))
