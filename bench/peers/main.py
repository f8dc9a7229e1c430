"""Runs suites of benchmarks beside their peers, and rewrites docs/benchmarks.md."""

import argparse
import importlib
import inspect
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
laws = parser.add_argument_group("part of a suite of laws; all but --saved leave the docs alone",
                                 argument_default=argparse.SUPPRESS)
laws.add_argument("--libraries", nargs="+", choices=["Ockham", "Ockham-linear", "Operon", "gplearn"],
                  help="run only these")
laws.add_argument("--every", type=int, metavar="N", help="run every Nth problem")
laws.add_argument("--seconds", type=float, help="the time for each search")
laws.add_argument("--saved", action="store_true", help="run nothing, and publish each library's last results")
arguments = parser.parse_args()
options = {name: value for name, value in vars(arguments).items() if name not in ("suites", "quick")}
of_laws = {name: options.pop(name) for name in ("libraries", "every", "seconds", "saved") if name in options}
if options and arguments.suites != ["interfaces"]:
    parser.error("--only, --doors, --shapes and --reuse-peers are for the suite `interfaces`")
warnings.simplefilter("ignore", UserWarning)  # peers warn when held to a fixed number of epochs

for suite in arguments.suites:
    rows = []
    run = importlib.import_module(f"suites.{suite}").run
    if "part" in inspect.signature(run).parameters:
        results = run(arguments.quick, importlib.import_module("law_runs").Part(**of_laws))
    elif of_laws:
        parser.error(f"`{suite}` is not a suite of laws")
    else:
        results = run(arguments.quick, **options)
    for row in results:
        rows.append(row)
        print(report.progress(row), flush=True)
    if not (arguments.quick or options or of_laws.keys() - {"saved"}):
        report.publish(suite, rows)
