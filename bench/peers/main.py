"""Runs suites of benchmarks beside their peers, and rewrites docs/benchmarks.md."""

import argparse
import importlib
import warnings
from pathlib import Path

import report

known = sorted(path.stem for path in Path(__file__).with_name("suites").glob("*.py"))
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", default=known, help=f"any of {', '.join(known)}; default all")
parser.add_argument("--quick", action="store_true", help="try tiny cases, and leave the docs alone")
arguments = parser.parse_args()
warnings.simplefilter("ignore", UserWarning)  # peers warn when held to a fixed number of epochs

for suite in arguments.suites:
    rows = []
    for row in importlib.import_module(f"suites.{suite}").run(arguments.quick):
        rows.append(row)
        print(report.progress(row), flush=True)
    if not arguments.quick:
        report.publish(suite, rows)
