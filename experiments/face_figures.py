#!/usr/bin/env python3
"""Redraws the KLBoosting paper's figures on faces, and prints their numbers.

Build first: cargo build --release --workspace
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "benches"))
from driver.scoring import recalls  # noqa: E402
from driver.truth import read_truth  # noqa: E402

RELEASE = ROOT / "target" / "release"
BOX_FIELDS = ("x", "y", "width", "height", "score")
# What the papers report: after 400 features, and on MIT+CMU.
PUBLISHED_RATES = {"KLBoosting": 5.3e-5, "AdaBoost": 6.7e-3}
PUBLISHED_RECALLS = {"KLBoosting paper": (85, 95.0), "ISOMAP paper": (18, 91.3)}


def numbers(*arguments: str | Path) -> Any:
    command = [RELEASE / "face-figures", *arguments]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def draw_weights(axes: Axes, weights: list[list[float]]) -> None:
    reach = max(abs(weight) for row in weights for weight in row)
    axes.imshow(weights, cmap="gray", vmin=-reach, vmax=reach)
    axes.set(xticks=[], yticks=[])


def first_features(faces: Path, backgrounds: Path) -> Figure:
    """Figure 7: each pursuit's first feature, and the two classes' histograms along it."""
    found = numbers("pursuits", faces, backgrounds)
    figure, grid = plt.subplots(2, len(found), figsize=(11, 4.4), layout="constrained")
    for feature, above, below in zip(found, *grid, strict=True):
        name, seen, unseen = feature["name"], feature["divergence"], feature["unseen_divergence"]
        print(f"{name}: KL {seen:.2f}, and {unseen:.2f} on unseen patches")
        above.plot(feature["faces"], "tab:blue", label="faces")
        above.plot(feature["others"], "tab:red", label="others")
        above.set(title=f"{name}: {unseen:.1f}", xticks=[], yticks=[])
        draw_weights(below, feature["weights"])
    grid[0, -1].legend(frameon=False, loc="upper right", fontsize="small", handlelength=1)
    return figure


def learnt_features(model: Path) -> Figure:
    """Figure 9: the first ten features of four stages, from the first stage to the last."""
    stages = numbers("features", model)
    shown = sorted({round(part * (len(stages) - 1) / 3) for part in range(4)})
    figure, grid = plt.subplots(len(shown), 10, figsize=(10, len(shown)), squeeze=False)
    for index, row in zip(shown, grid, strict=True):
        row[0].set_ylabel(f"stage {index + 1}")
        for axes, weights in zip(row, stages[index], strict=False):
            draw_weights(axes, weights)
        for axes in row[len(stages[index]) :]:
            axes.set_axis_off()
    return figure


def false_alarms(backgrounds: Path, models: list[Path]) -> Figure:
    """Figure 10: the share of background windows that is left, against the number of features."""
    figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
    for model in models:
        points = numbers("false-alarms", model, backgrounds)
        print(f"{model.stem}:", ", ".join(f"{rate:.1e} at {count}" for count, rate in points))
        axes.plot(*zip([0, 1], *points, strict=True), ".-", label=model.stem)
    for name, rate in PUBLISHED_RATES.items():
        axes.plot(400, rate, "*", markersize=10, label=f"{name} in the paper")
    axes.set(xlabel="features", ylabel="false alarm rate")
    axes.set_yscale("log", nonpositive="mask")
    axes.legend(frameon=False)
    return figure


def roc(benchmark: Path, models: list[Path]) -> Figure:
    """Figure 11: recall against false alarms on MIT+CMU, for faces from 17 pixels wide."""
    truth = read_truth(benchmark / "truth.csv")
    figure, axes = plt.subplots(figsize=(6, 4), layout="constrained")
    for model in models:
        options = ["--model", model, "--min-size", "17", "--min-score", "0", "--format", "jsonl"]
        records = subprocess.check_output([RELEASE / "klboost", "detect", *truth.images, *options])
        found = (json.loads(record)["detections"] for record in records.splitlines())
        boxes = ([[face[key] for key in BOX_FIELDS] for face in faces] for faces in found)
        images = zip(
            truth.images.values(), (np.reshape(own, (-1, 5)) for own in boxes), strict=True
        )
        curve = recalls(list(images), truth.min_iou, range(401))
        print(f"{model.stem}:", ", ".join(f"{curve[limit]:.1f}% at {limit}" for limit in (18, 85)))
        axes.plot(curve, label=model.stem)
    for name, point in PUBLISHED_RECALLS.items():
        axes.plot(*point, "*", markersize=10, label=name)
    axes.set(xlabel="false alarms", ylabel="faces found (%)", xlim=(0, 400), ylim=(50, 100))
    axes.legend(frameon=False, loc="lower right")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for number, draw, inputs in [
        ("7", first_features, ["faces", "backgrounds"]),
        ("9", learnt_features, ["model"]),
        ("10", false_alarms, ["backgrounds", "models"]),
        ("11", roc, ["benchmark", "models"]),
    ]:
        command = commands.add_parser(number, help=draw.__doc__)
        for name in inputs:
            command.add_argument(name, type=Path, nargs="+" if name == "models" else None)
        command.add_argument("-o", "--output", default=f"figure-{number}.png")
        command.set_defaults(draw=draw)
    arguments = vars(parser.parse_args())
    draw_figure, output = arguments.pop("draw"), arguments.pop("output")
    draw_figure(**arguments).savefig(output, dpi=90, bbox_inches="tight")


if __name__ == "__main__":
    main()
