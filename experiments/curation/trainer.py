#!/usr/bin/env python3
"""Whether thinning its examples helps the default trainer, on held-back training data."""

import csv
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from patches import Face
from running import klboost, parser, print_table, read_csv, spread

FALSE_ALARMS = 20


def write_labels(path: Path, rows: list[Face]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def found(model: Path, held_back: Path) -> float:
    """The percentage of faces found within so many false alarms, or at any score."""
    printed = klboost("eval", held_back, "--model", model, "--min-size", 24).stdout
    curve = re.findall(r"^ *(\d+) +\d+ of \d+ \(([\d.]+)%\)", printed, re.MULTILINE)
    return max(float(share) for alarms, share in curve if int(alarms) <= FALSE_ALARMS)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3, help="trainings of each subset")
    options.add_argument("--faces", type=int, default=1800, help="before thinning")
    options.add_argument("--percent", type=int, default=50, help="of the faces to keep")
    options.add_argument("--backgrounds", type=int, default=100, help="photos without faces")
    options.add_argument("--time-limit", default="8s", help="for each training")
    arguments = options.parse_args()

    folder = (arguments.data / "faces-train").resolve()
    labels = [row | {"image": str(folder / row["image"])} for row in read_csv(folder / "faces.csv")]
    sheets = sorted({face["image"] for face in labels})
    held_sheets = sheets[::20]
    training = [face for face in labels if face["image"] not in held_sheets]
    photos = sorted((arguments.data / "backgrounds").resolve().glob("*.jpg"))

    results = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        model, backgrounds = scratch / "model.klb", scratch / "backgrounds.txt"
        held = write_labels(scratch / "held.csv", [f for f in labels if f["image"] in held_sheets])
        for seed in range(arguments.seeds):
            random = np.random.default_rng(seed)
            drawn = np.sort(random.permutation(len(training))[: arguments.faces])
            faces = [training[face] for face in drawn]
            drawn = random.permutation(len(photos))[: arguments.backgrounds]
            backgrounds.write_text("".join(f"{photos[photo]}\n" for photo in drawn))

            everything, verdicts = write_labels(scratch / "all.csv", faces), scratch / "v.csv"
            klboost("curate", everything, "--keep", f"{arguments.percent}%", "-o", verdicts)
            is_kept = np.array([row["verdict"] == "keep" for row in read_csv(verdicts)])
            for choice, mask in {
                "all": np.ones_like(is_kept),
                f"geodesic {arguments.percent}%": is_kept,
                f"random {arguments.percent}%": random.permutation(is_kept),
            }.items():
                chosen = write_labels(
                    scratch / "chosen.csv", [faces[at] for at in np.flatnonzero(mask)]
                )
                inputs = ["--positives", chosen, "--backgrounds", backgrounds, "--seed", seed]
                klboost("train", *inputs, "--time-limit", arguments.time_limit, "-o", model)
                results[choice].append(found(model, held))

    rows = ([choice, spread(runs)] for choice, runs in results.items())
    print_table(["Examples", f"Held-back faces found at {FALSE_ALARMS} false alarms"], rows)


if __name__ == "__main__":
    main()
