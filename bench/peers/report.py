"""Writes a suite's rows as tables in docs/benchmarks.md, and draws the chart from that page."""

import math
import re
from html import escape
from statistics import geometric_mean

from harness import ROOT, Tally

PAGE = ROOT / "docs/benchmarks.md"
CHART = ROOT / "docs/benchmarks.svg"


def duration(seconds):
    for unit, name in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")):
        if seconds >= 0.9995 * unit:
            break
    return f"{seconds / unit:.3g} {name}" if seconds < 999 else f"{seconds:.0f} s"


def times(ratio):
    return f"{ratio:.{2 if ratio < 2 else 1 if ratio < 100 else 0}f}×"


def markdown(title, lines):
    lines = [lines[0], ["---"] + ["--:"] * (len(lines[0]) - 1), *lines[1:]]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def table(title, rows):
    """Markdown with a line for each case: all times on the fewest threads, then each ratio."""
    if isinstance(rows[0], Tally):
        return markdown(title, [["", *rows[0].columns], *([row.case, *row.columns.values()] for row in rows)])
    counts = sorted({row.threads for row in rows})
    peers = list(dict.fromkeys(name for row in rows for name in row.peers))
    extra = list(dict.fromkeys(name for row in rows for name in row.columns))
    ratios = [f"Ratio, {count} thread{'s' * (count > 1)}" for count in counts]
    lines = [["Case", "Ockham", *peers, *extra, *ratios]]
    for case in dict.fromkeys(row.case for row in rows):
        runs = {row.threads: row for row in rows if row.case == case}
        first = runs[min(runs)]
        lines.append([case, duration(first.ours)]
                     + [duration(first.peers[name]) if name in first.peers else "" for name in peers]
                     + [str(first.columns.get(name, "")) for name in extra]
                     + [f"**{times(runs[count].ratio)}**" if count in runs else "" for count in counts])
    if len(lines) > 4:
        means = [geometric_mean(row.ratio for row in rows if row.threads == count) for count in counts]
        lines.append(["Geometric mean"] + [""] * (1 + len(peers) + len(extra)) + list(map(times, means)))
    return markdown(title, lines)


def progress(row):
    """A line for the terminal."""
    if isinstance(row, Tally):
        return f"{row.table}; {row.case}: {row.columns}"
    fastest = min(row.peers, key=row.peers.get)
    return " ".join([f"{row.table}; {row.case}; threads {row.threads}: {duration(row.ours)},", times(row.ratio),
                     fastest, *map(str, row.columns.values())])


def tables(rows):
    titles = dict.fromkeys(row.table for row in rows)
    return "\n".join(table(title, [row for row in rows if row.table == title]) for title in titles)


def publish(suite, rows):
    """Replaces the suite's part of the page, which lies between its two markers."""
    before, _, after = re.split(rf"<!-- /?{suite} -->\n", PAGE.read_text())
    PAGE.write_text(f"{before}<!-- {suite} -->\n{tables(rows)}<!-- /{suite} -->\n{after}")
    CHART.write_text(chart(PAGE.read_text()))


def chart(page):
    """One line of dots for each table: its ratios, on a logarithmic axis."""
    parts = [part.split("\n", 1) for part in page.split("\n### ")[1:]]
    series = [(title, re.findall(r"\*\*([\d.]+)×\*\* \|", body)) for title, body in parts]
    # A table whose title says what it is against has no peer.
    series = [(title, list(map(float, ratios))) for title, ratios in series if ratios and " against " not in title]
    bottom = 44 + 22 * len(series)

    def x(ratio):
        return f"{480 + 105 * math.log10(min(max(ratio, 0.2), 3000)):.0f}"

    svg = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 870 {bottom + 26}" '
           'font-family="sans-serif" font-size="13" fill="#222">',
           '<rect width="100%" height="100%" fill="white"/>',
           f'<text x="{x(1)}" y="20" font-weight="bold">Times as fast as the fastest peer, a dot a case</text>']
    for tick in (0.5, 1, 2, 5, 10, 100, 1000):
        svg.append(f'<path d="M{x(tick)} 32V{bottom}" stroke="{"#222" if tick == 1 else "#ddd"}"/>'
                   f'<text x="{x(tick)}" y="{bottom + 16}" text-anchor="middle">{tick}</text>')
    for line, (title, ratios) in enumerate(series):
        y = 48 + 22 * line
        svg.append(f'<text x="395" y="{y + 4}" text-anchor="end">{escape(title)}</text>')
        svg.append("".join(f'<circle cx="{x(ratio)}" cy="{y}" r="4" opacity=".45" '
                           f'fill="{"#1565c0" if ratio >= 1 else "#c62828"}"/>' for ratio in ratios))
    return "\n".join(svg) + "\n</svg>\n"
