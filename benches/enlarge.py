#!/usr/bin/env python3
"""Makes 12-megapixel JPEGs of small photos, as input for `run.py photos`."""

import math
import sys
from argparse import ArgumentParser
from pathlib import Path

import cv2
import numpy as np

from driver.arguments import existing, positive
from driver.samples import ImageError, Pixels, decode, find_images, rescale

PIXEL_COUNT = 12_000_000
# Decoding time follows the file's size, and a smooth enlargement compresses far better than what
# a camera sees. With this much grain, in grey levels, a file has a few megabytes.
GRAIN = 4.0
QUALITY = 92


def enlarged(photo: Pixels, random: np.random.Generator) -> Pixels:
    large = rescale(photo, math.sqrt(PIXEL_COUNT / math.prod(photo.shape[:2])))
    grain = GRAIN * random.standard_normal(large.shape, np.float32)
    return np.asarray((large + grain).round().clip(0, 255), np.uint8)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", type=existing, help="a folder of photos")
    parser.add_argument("target", type=Path, help="a new folder")
    parser.add_argument("--limit", type=positive, default=20, help="how many (%(default)s)")
    options = parser.parse_args()

    paths = find_images(options.source)[: options.limit]
    if not paths:
        parser.error(f"no images in {options.source}")
    if options.target.exists():
        parser.error(f"{options.target} already exists")
    options.target.mkdir(parents=True)
    random = np.random.default_rng(0)
    for number, path in enumerate(paths):
        try:
            photo = enlarged(decode(path, cv2.IMREAD_COLOR), random)
        except ImageError as error:
            print(f"left out {path}: {error}", file=sys.stderr)
            continue
        _, jpeg = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
        (options.target / f"{number:03}-{path.stem}.jpg").write_bytes(jpeg.tobytes())


if __name__ == "__main__":
    main()
