"""The results as Markdown."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

import cv2

from .results import Result, Results


def markdown(results: Results, rounds: int) -> str:
    """A table, and a caption with what it takes to read the figures."""
    cells = [_cells(row, results) for row in results.rows]
    headings = list(cells[0])
    alignments = ["---", *["---:"] * (len(headings) - 1)]
    lines = [headings, alignments, *(row.values() for row in cells)]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return (
        f"{table}\n\n{results.input_summary}. One thread of {_processor()}, best of {rounds}.\n"
        f"ONNX Runtime {version('onnxruntime')}, OpenCV {cv2.__version__}."
    )


def _cells(row: Result, results: Results) -> dict[str, str]:
    reference = results.rows[0]
    cells = {"Detector": row.contender.name, results.time_unit: f"{row.milliseconds:.2f}"}
    if reference.decoding_milliseconds:
        cells["Of which decoding"] = f"{row.decoding_milliseconds:.2f}"
    cells["Ratio to klboost"] = f"{row.milliseconds / reference.milliseconds:.2f}"
    for false_alarms, recall in row.recalls.items():
        cells[f"Recall at {false_alarms} false alarms"] = f"{recall:.1f}%"
    return cells


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = details.exists() and re.search(r"^model name\s*: (.+)", details.read_text(), re.M)
    return named[1] if named else platform.machine()
