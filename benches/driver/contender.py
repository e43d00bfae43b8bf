"""What every detector looks like to the benchmark."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .samples import Pixels, Sample, rescale

Boxes = NDArray[np.float64]
"""A row for each box: x, y, width, height and, for a detection, its score."""

# Wall time would count the moments when another process has the core, and those fall mostly on
# the slow detectors, since a fast one can finish between two of them. The worker uses this too.
clock = time.thread_time


@dataclass(frozen=True)
class Run:
    """One detector's pass over one image."""

    faces: Boxes
    seconds: float
    decoding_seconds: float = 0.0
    """The part of `seconds` that went into reading and decoding the file."""

    def magnified(self, factor: float) -> "Run":
        return replace(self, faces=self.faces * [factor, factor, factor, factor, 1])


Detect = Callable[[Pixels], Run]


@dataclass(frozen=True)
class Contender:
    """A detector with its settings: a row of the table, and a point of the plot."""

    family: str
    setting: str
    run: Callable[[Sample], Run]

    @property
    def name(self) -> str:
        return f"{self.family}, {self.setting}"


def on_pixels(detect: Detect, scale: float = 1.0) -> Callable[[Sample], Run]:
    """Gives a detector the decoded image at some scale. Decoding and resizing are not timed."""
    return lambda sample: detect(rescale(sample.grey, scale)).magnified(1 / scale)
