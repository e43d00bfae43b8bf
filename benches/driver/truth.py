"""The labelled faces that detections are scored against."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .contender import Boxes

BOX_COLUMNS = ("x", "y", "width", "height")


class TruthError(Exception):
    """The file is not a CSV of boxes."""


@dataclass(frozen=True)
class Labels:
    """What is marked in one image."""

    faces: Boxes
    ignored: Boxes


@dataclass(frozen=True)
class Truth:
    images: dict[Path, Labels]
    """By resolved path."""
    min_iou: float


def read_truth(path: Path) -> Truth:
    # Each image's faces, then its ignored regions.
    boxes: defaultdict[Path, tuple[list[list[float]], ...]] = defaultdict(lambda: ([], []))
    from_points = False
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.DictReader(file, restval="")
        try:
            for row in rows:
                faces, ignored = boxes[(path.parent / row["image"]).resolve()]
                if row["x"]:
                    box = [float(row[column]) for column in BOX_COLUMNS]
                    (ignored if row.get("ignore") == "1" else faces).append(box)
                from_points |= row.get("box_from") == "points"
        except KeyError as error:
            raise TruthError(f"{path} has no column {error}") from error
        except (ValueError, csv.Error) as error:
            raise TruthError(f"{path}:{rows.line_num}: {error}") from error
    images = {
        image: Labels(np.reshape(faces, (-1, 4)), np.reshape(ignored, (-1, 4)))
        for image, (faces, ignored) in boxes.items()
    }
    # A box derived from landmarks fits its face less well than a drawn one.
    return Truth(images, min_iou=0.4 if from_points else 0.5)
