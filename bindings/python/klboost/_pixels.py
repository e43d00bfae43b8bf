"""Brings arrays and PIL images to the bytes that the detector reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_PIL_MODES_OF_PLAIN_SAMPLES = {"L", "RGB", "RGBA", "I", "I;16", "I;16B", "I;16L", "F"}


def as_bytes(image: Any, bgr: bool) -> tuple[NDArray[np.uint8], bool]:
    """Contiguous rows x columns x channels, and whether blue comes first in them."""
    if hasattr(image, "getbands") and image.mode not in _PIL_MODES_OF_PLAIN_SAMPLES:
        image, bgr = image.convert("RGB"), False
    pixels = np.asarray(image)
    if pixels.ndim == 0:
        hint = " (cv2.imread gives None for a file that it cannot read)" if image is None else ""
        kinds = "a path, bytes, a PIL image or an array"
        raise TypeError(f"an image is {kinds}, not {type(image).__name__}{hint}")
    if pixels.ndim not in (2, 3):
        raise ValueError(f"an image has rows, columns and perhaps channels, not {pixels.shape}")
    if pixels.dtype.kind != "u" or pixels.itemsize > 2:
        advice = "scale them to 0..255 and call .astype('uint8')"
        raise TypeError(f"pixels of type {pixels.dtype} have no fixed range: {advice}")
    if pixels.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    pixels = np.atleast_3d(pixels)
    if pixels.shape[2] == 3 and pixels.strides[2] < 0:
        # The usual `frame[..., ::-1]`, whose copy would take about as long as the search.
        pixels, bgr = pixels[..., ::-1], not bgr
    return np.ascontiguousarray(pixels), bgr
