"""Inputs of any size, made from the sample photo and from seeded noise."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from driver.samples import decode
from enlarge import QUALITY, enlarged

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "samples/astronaut.jpg"
TABLE_COLUMNS = 30


def large_photo(path: Path) -> Path:
    photo = enlarged(decode(SAMPLE, cv2.IMREAD_COLOR), np.random.default_rng(0))
    cv2.imwrite(str(path), photo, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])
    return path


def rgba(path: Path, photo: Path) -> Path:
    """The bare pixels of a square photo, as `ImageData` holds them."""
    cv2.cvtColor(decode(photo, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGBA).tofile(path)
    return path


def video(path: Path, frames: int) -> Path:
    """The sample, drifting sideways, at 640x480."""
    grey = cv2.resize(decode(SAMPLE, cv2.IMREAD_GRAYSCALE), (640, 480))
    with path.open("wb") as file:
        file.write(b"YUV4MPEG2 W640 H480 F30:1 Cmono\n")
        for frame in range(frames):
            file.write(b"FRAME\n" + np.roll(grey, frame, axis=1).tobytes())
    return path


def face_labels(folder: Path, images: int) -> Path:
    folder.mkdir()
    for number in range(images):
        (folder / f"{number}.jpg").symlink_to(SAMPLE)
    rows = (f"{number}.jpg,178,62,92,116\n" for number in range(images))
    (folder / "faces.csv").write_text("image,x,y,width,height\n" + "".join(rows))
    return folder / "faces.csv"


def manifold(path: Path, rows: int) -> Path:
    """A curved sheet of 5 dimensions in 400, with noise."""
    random = np.random.default_rng(0)
    sheet = np.sin(random.uniform(-1, 1, (rows, 5)) @ random.normal(size=(5, 400)))
    np.save(path, (sheet + random.normal(0, 0.05, sheet.shape)).astype(np.float32))
    return path


def table(path: Path, rows: int, seed: int) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """Returns the classes, and the true log-odds that they were drawn by."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(TABLE_COLUMNS, rows))
    log_odds = x[:10].sum(axis=0) / 3 + x[10] * x[11] + np.sin(3 * x[12])
    log_odds += 2 * ((x[13] > 0.5) & (x[14] < 0)) - np.hypot(x[15], x[16])
    labels = random.logistic(size=rows) < log_odds
    formats = ["%.5f"] * TABLE_COLUMNS + ["%d"]
    np.savetxt(path, np.vstack([x, labels]).T, fmt=formats, delimiter=",")
    return labels, log_odds
