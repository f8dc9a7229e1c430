"""The searches over reals: BBOB targets beside pycma and pagmo, and time beside pagmo."""

import functools
import math
from collections.abc import Iterator

import bbob
import pygmo
from harness import ROOT, Row, Tally, best_time

INSTANCES = {5: [1, 2], 20: [1]}  # for each dimension
GROUPS = {"Separable": range(1, 6), "Mild valleys": range(6, 10), "Narrow valleys": range(10, 15),
          "Rugged, with a trend": range(15, 20), "Rugged, without": range(20, 25)}
# A peer has the colour of our method of its kind, and a dashed line.
COLOURS = {"Cmaes": "#1565c0", "pycma": "#1565c0", "EvolutionStrategy": "#6a1b9a",
           "ParticleSwarm": "#c62828", "pagmo pso": "#c62828", "BeeColony": "#2e7d32",
           "pagmo bee_colony": "#2e7d32", "Evolution": "#757575"}

Runs = dict[tuple[int, int], list[int]]  # the hits, by function and instance


def runs_of(name: str, dimensions: int, functions: range, instances: list[int]) -> Runs:
    return {(function, instance): bbob.peer(name, dimensions, function, instance) if name in bbob.PEERS
            else bbob.ours(name, bbob.Trial(dimensions, function, instance))
            for function in functions for instance in instances}


def share(runs: Runs, evaluations: float = math.inf) -> float:
    return sum(hit <= evaluations for hits in runs.values() for hit in hits) / (len(runs) * len(bbob.TARGETS))


def plot(results: dict[int, dict[str, Runs]]) -> str:
    """A panel for each dimension: the share of targets reached, against evaluations a dimension."""
    font = 'font-family="sans-serif" font-size="13" fill="#222"'
    svg = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 340" {font}>',
           '<rect width="100%" height="100%" fill="white"/>']
    styles = {name: f'fill="none" stroke="{colour}" stroke-width="2"' + ' stroke-dasharray="5 4"' * (name in bbob.PEERS)
              for name, colour in COLOURS.items()}
    for panel, (dimensions, methods) in enumerate(results.items()):
        left = 50 + 350 * panel
        svg.append(f'<text x="{left}" y="20" font-weight="bold">BBOB targets reached, {dimensions} dimensions</text>'
                   f'<text x="{left + 140}" y="330" text-anchor="middle">evaluations a dimension</text>')
        for tick in range(5):
            x, y = left + 70 * tick, 290 - 64 * tick
            svg.append(f'<path d="M{x} 34V290M{left} {y}h280" stroke="#ddd"/>'
                       f'<text x="{x}" y="308" text-anchor="middle">{10**tick:,}</text>'
                       f'<text x="{left - 6}" y="{y + 4}" text-anchor="end">{25 * tick}%</text>')
        for name, runs in methods.items():
            points = (f"{left + 5 * k},{290 - 256 * share(runs, dimensions * 10 ** (k / 14)):.0f}" for k in range(57))
            svg.append(f'<polyline points="{" ".join(points)}" {styles[name]}/>')
    for line, (name, style) in enumerate(styles.items()):
        svg.append(f'<path d="M705 {50 + 24 * line}h32" {style}/><text x="745" y="{54 + 24 * line}">{name}</text>')
    return "\n".join(svg) + "\n</svg>\n"


def targets(quick: bool) -> Iterator[Tally]:
    results: dict[int, dict[str, Runs]] = {}
    for dimensions, instances in ({5: [1]} if quick else INSTANCES).items():
        results[dimensions] = {}
        for name in COLOURS:
            if name == "Evolution" and dimensions > 5:  # the slowest of ours, and not meant for this
                continue
            runs = results[dimensions][name] = runs_of(name, dimensions, range(1, 3 if quick else 25), instances)
            columns = {"All": f"{share(runs):.1%}", "In a tenth of the evaluations":
                       f"{share(runs, dimensions * bbob.EVALUATIONS_A_DIMENSION / 10):.1%}"}
            for title, functions in GROUPS.items():
                if group := {key: hits for key, hits in runs.items() if key[0] in functions}:
                    columns[title] = f"{share(group):.0%}"
            yield Tally(f"BBOB targets reached in {dimensions} dimensions",
                        name if name in bbob.PEERS else f"`{name}`", columns)
    if not quick:
        (ROOT / "docs/optimizers.svg").write_text(plot(results))


def pagmo_evaluations(algorithm: object, dimensions: int, size: int) -> int:
    population = pygmo.population(pygmo.rosenbrock(dimensions), size, seed=1)
    return pygmo.algorithm(algorithm).evolve(population).problem.get_fevals()


def times(quick: bool) -> Iterator[Row]:
    """Equal populations and equal counts of evaluations of Rosenbrock's function, which is C++ on both sides."""
    for dimensions in [5] if quick else [5, 20, 100]:
        size = 4 + int(3 * math.log(dimensions))
        for name, algorithm, members in (
                ("Cmaes", pygmo.cmaes(gen=40 * min(dimensions, 20), ftol=0, xtol=0, force_bounds=True, seed=1), size),
                ("ParticleSwarm", pygmo.pso(gen=1000, seed=1), bbob.POPULATION),
                ("BeeColony", pygmo.bee_colony(gen=500, limit=bbob.POPULATION * dimensions, seed=1), bbob.POPULATION)):
            theirs, count = best_time(functools.partial(pagmo_evaluations, algorithm, dimensions, members))
            seconds, _ = best_time(functools.partial(bbob.library().rosenbrock, name.encode(), dimensions, count))
            yield Row("Optimisers: an evaluation of a cheap function", f"`{name}`, {dimensions} dimensions", 1,
                      seconds / count, {"pagmo": theirs / count})


def run(quick: bool) -> Iterator[Row | Tally]:
    yield from targets(quick)
    yield from times(quick)
