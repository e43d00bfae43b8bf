"""The images of a folder, as the contenders get them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]

# Some of these may not decode. They are listed so that such a photo is named, not passed over.
IMAGE_SUFFIXES = {
    *(".avif", ".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".pbm"),
    *(".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"),
}


class ImageError(Exception):
    """One image cannot be used. The others still can."""


@dataclass
class Sample:
    """An image file, decoded on first use."""

    path: Path

    @cached_property
    def grey(self) -> Pixels:
        return decode(self.path, cv2.IMREAD_GRAYSCALE)


def find_images(folder: Path) -> list[Path]:
    """The image files in and below a folder, in order of name."""
    named = (path for path in folder.rglob("*") if path.suffix.lower() in IMAGE_SUFFIXES)
    return sorted(path for path in named if path.is_file())


def decode(path: Path, mode: int) -> Pixels:
    """Reads an image upright, in one of OpenCV's `IMREAD_` modes."""
    try:
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), mode)
    except OSError as error:
        raise ImageError(error.strerror) from error
    except cv2.error:
        pixels = None
    if pixels is None:
        raise ImageError("OpenCV cannot decode it")
    return np.asarray(pixels, np.uint8)


def rescale(pixels: Pixels, scale: float) -> Pixels:
    """The image at `scale` times its size, and at least one pixel."""
    height, width = (max(1, round(side * scale)) for side in pixels.shape[:2])
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=interpolation), np.uint8)
