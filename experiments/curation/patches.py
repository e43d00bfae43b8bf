"""Cuts 20x20 patches: faces, augmented as in the ISOMAP paper's 3.3, and background windows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Patches = NDArray[np.uint8]
Face = dict[str, str]

SIDE = 20
# The larger of eye to eye and eyes to mouth, in a patch's pixels.
FACE_SPAN = 9.0


def grey(path: Path) -> Patches:
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        raise OSError(f"cannot read {path}")
    return np.asarray(image, np.uint8)


def faces(folder: Path, labels: Sequence[Face], variants: int, seed: int | None) -> Patches:
    """Each face so many times: turned by up to 15 degrees, shifted by up to half a pixel and
    scaled by up to 10%. Without a seed, as it is."""
    random = np.random.default_rng(seed)
    cuts = np.empty((len(labels) * variants, SIDE, SIDE), np.uint8)
    places = iter(cuts)
    for name, own in groupby(labels, lambda face: face["image"]):
        image = grey(folder / name)
        for face in own:
            jitters = random.uniform(-1, 1, (variants, 4)) * (seed is not None)
            for cut in _variants(image, face, jitters):
                next(places)[:] = cut
    return cuts


def _variants(image: Patches, face: Face, jitters: NDArray[np.float64]) -> Iterator[Patches]:
    left, right, *corners = (
        complex(float(face[f"{name}_x"]), float(face[f"{name}_y"]))
        for name in ("left_eye", "right_eye", "mouth_left", "mouth_right")
    )
    eyes, mouth = (left + right) / 2, sum(corners) / 2
    centre, pixel = (2 * eyes + mouth) / 3, max(abs(right - left), abs(mouth - eyes)) / FACE_SPAN
    size = round(2 * SIDE * pixel)
    around = cv2.getRectSubPix(image, (size, size), (centre.real - 0.5, centre.imag - 0.5))
    around = cv2.resize(around, (2 * SIDE, 2 * SIDE), interpolation=cv2.INTER_AREA)
    steps = (1 + 0.1 * jitters[:, 0]) * np.exp(1j * np.radians(15) * jitters[:, 1])
    shifts = 0.5 * (jitters[:, 2] + 1j * jitters[:, 3])
    origins = (1 + 1j) * (SIDE - 0.5 - steps * (SIDE - 1) / 2) + shifts
    maps = np.stack([steps.real, -steps.imag, origins.real, steps.imag, steps.real, origins.imag])
    for to_image in np.ascontiguousarray(maps.T).reshape(-1, 2, 3):
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        yield np.asarray(cv2.warpAffine(around, to_image, (SIDE, SIDE), flags=flags), np.uint8)


def windows(path: Path, count: int, seed: int, avoid: Sequence[Face] = ()) -> Patches:
    """Up to so many windows, at random places and sizes, whose centres lie in no face's box."""
    random, image, cuts = np.random.default_rng(seed), grey(path), []
    for shrink in 1.2 * 1.6 ** (np.arange(4) + random.uniform()):
        height, width = (int(side / shrink) for side in image.shape)
        if min(height, width) < SIDE:
            break
        small = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
        ys, xs = (random.integers(side - SIDE + 1, size=count // 4) for side in (height, width))
        is_free = np.ones(len(xs), bool)
        for face in avoid:
            x, y, across, down = (float(face[key]) for key in ("x", "y", "width", "height"))
            dx, dy = (xs + SIDE / 2) * shrink - x, (ys + SIDE / 2) * shrink - y
            is_free &= (dx < 0) | (dx > across) | (dy < 0) | (dy > down)
        everywhere = np.lib.stride_tricks.sliding_window_view(small, (SIDE, SIDE))
        cuts.append(everywhere[ys[is_free], xs[is_free]].astype(np.uint8))
    return np.concatenate([np.empty((0, SIDE, SIDE), np.uint8), *cuts])
