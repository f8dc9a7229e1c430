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
part = parser.add_argument_group("part of the suite `interfaces`; each leaves the docs alone",
                                 argument_default=argparse.SUPPRESS)
part.add_argument("--only", nargs="+", metavar="NAME", help="these learners, steps or families")
part.add_argument("--doors", nargs="+", metavar="DOOR", help="these doors")
part.add_argument("--shapes", nargs="+", metavar="WORD", help="the tables whose names hold all of these")
part.add_argument("--reuse-peers", action="store_true", help="take the peers' times from earlier runs")
arguments = parser.parse_args()
options = {name: value for name, value in vars(arguments).items() if name not in ("suites", "quick")}
if options and arguments.suites != ["interfaces"]:
    parser.error("only the suite `interfaces` can be run in part")
warnings.simplefilter("ignore", UserWarning)  # peers warn when held to a fixed number of epochs

for suite in arguments.suites:
    rows = []
    for row in importlib.import_module(f"suites.{suite}").run(arguments.quick, **options):
        rows.append(row)
        print(report.progress(row), flush=True)
    if not (arguments.quick or options):
        report.publish(suite, rows)
