"""Recall against time, as an SVG."""

from itertools import cycle, groupby
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from .results import Results

# Shapes as well as colours, for readers who cannot tell the colours apart.
MARKERS = "osD^vPX"


def draw(results: Results, path: Path) -> None:
    """A panel for each number of false alarms, and in it a line for each family of contenders."""
    limits = list(results.rows[0].recalls)
    figure = Figure(figsize=(8, 1 + 3.5 * len(limits)), layout="constrained")
    panels = figure.subplots(len(limits), squeeze=False)[:, 0]
    for panel, false_alarms in zip(panels, limits, strict=True):
        _draw_panel(panel, results, false_alarms)
    panels[0].set_title(results.input_summary, fontsize="medium")
    legend = panels[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=5, frameon=False, fontsize="small")
    # Text stays text, and the same results give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "klboost"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})


def _draw_panel(panel: Axes, results: Results, false_alarms: int) -> None:
    families = groupby(results.rows, key=lambda row: row.contender.family)
    for (family, members), marker in zip(families, cycle(MARKERS)):
        rows = sorted(members, key=lambda row: row.milliseconds)
        points = [(row.milliseconds, row.recalls[false_alarms]) for row in rows]
        (line,) = panel.plot(*zip(*points, strict=True), marker=marker, label=family)
        # klboost's line runs close to YuNet's, so their labels go to opposite sides.
        is_reference = family == results.rows[0].contender.family
        for row, point in zip(rows, points, strict=True):
            panel.annotate(
                row.contender.setting,
                point,
                xytext=(-4, 5) if is_reference else (4, -11),
                textcoords="offset points",
                horizontalalignment="right" if is_reference else "left",
                color=line.get_color(),
                fontsize="x-small",
            )
    panel.set_xscale("log")
    panel.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    panel.xaxis.set_major_formatter("{x:g}")
    panel.xaxis.set_minor_formatter(NullFormatter())
    panel.set_xlabel(f"{results.time_unit}, one thread")
    panel.set_ylabel(f"Recall at {false_alarms} false alarms (%)")
    panel.margins(x=0.12, y=0.08)
    panel.grid(alpha=0.3)
