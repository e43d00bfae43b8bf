"""The objects to learn, as each trainer is given them."""

import xml.etree.ElementTree as ET
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2

from driver.samples import Pixels, decode

Box = tuple[int, int, int, int]
"""x, y, width and height."""


@dataclass(frozen=True)
class Scene:
    """A training image with every object marked."""

    grey: Pixels
    boxes: list[Box]


@dataclass(frozen=True)
class Task:
    name: str
    scenes: Callable[[], list[Scene]]
    """The training images, for the peers."""
    klboost_inputs: list[str | Path]
    """The same images, as arguments of `klboost train`."""
    truths: list[Path]
    cascade_window: tuple[int, int]
    cascade_stages: int
    """As many as train within two minutes. Each takes about twice as long as the one before."""
    hog_window: tuple[int, int]
    hog_share: float
    """The part of a box's width that dlib is shown as the object. Its filter reaches a cell beyond
    that, and around a crop it would learn the padding."""
    smallest_width: int
    """Where the peers' search starts: four fifths of the width of a small training box."""


def cars(data: Path) -> Task:
    folder = data / "uiuc-cars"

    def scenes() -> list[Scene]:
        crops = [_grey(folder / line.split()[0]) for line in _lines(folder / "cars.info")]
        others = [Scene(_grey(folder / line), []) for line in _lines(folder / "bg.txt")]
        return [Scene(crop, [(0, 0, crop.shape[1], crop.shape[0])]) for crop in crops] + others

    return Task(
        name="cars",
        scenes=scenes,
        klboost_inputs=["--positives", folder / "cars.info", "--backgrounds", folder / "bg.txt"],
        truths=[folder / "test.csv", folder / "test-scale.csv"],
        cascade_window=(50, 20),
        cascade_stages=12,
        hog_window=(80, 32),
        hog_share=0.75,
        smallest_width=80,
    )


def cells(data: Path) -> Task:
    folder = data / "bccd"
    split = folder / "ImageSets/Main/trainval.txt"

    def scene(name: str) -> Scene:
        objects = ET.parse(folder / f"Annotations/{name}.xml").iterfind("object[name='WBC']/bndbox")
        sides = ("xmin", "ymin", "xmax", "ymax")
        corners = ([int(box.findtext(side, "")) for side in sides] for box in objects)
        boxes = [(left, top, right - left, bottom - top) for left, top, right, bottom in corners]
        return Scene(_grey(folder / f"JPEGImages/{name}.jpg"), boxes)

    return Task(
        name="cells",
        scenes=lambda: [scene(name) for name in _lines(split)],
        klboost_inputs=[split, "--class", "WBC"],
        truths=[folder / "wbc-test.csv"],
        cascade_window=(26, 24),
        cascade_stages=16,
        hog_window=(64, 60),
        hog_share=1.0,
        smallest_width=96,
    )


TASKS = {"cars": cars, "cells": cells}


def _lines(path: Path) -> list[str]:
    return path.read_text().strip().splitlines()


def _grey(path: Path) -> Pixels:
    return decode(path, cv2.IMREAD_GRAYSCALE)
