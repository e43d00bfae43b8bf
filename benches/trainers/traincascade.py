"""OpenCV's `opencv_traincascade`, with LBP features."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from driver.contender import Run, on_pixels
from driver.opencv_cascade import OpencvCascade
from driver.samples import Sample

from .tasks import Scene, Task

# Each stage replaces the positives that earlier ones have lost, and fails if none is left.
POSITIVES_USED = 0.9
SETTINGS = {
    "featureType": "LBP",
    "numNeg": 1000,
    "minHitRate": 0.997,
    "maxFalseAlarmRate": 0.4,
}


def train(task: Task, model: Path, programs: Path) -> float:
    """Returns the seconds that the trainer itself took."""
    width, height = task.cascade_window
    with TemporaryDirectory() as name:
        folder = Path(name)
        count = _write_inputs(task.scenes(), folder)

        def run(program: str, **options: object) -> None:
            options |= {"w": width, "h": height, "vec": "positives.vec"}
            words = [str(word) for name, value in options.items() for word in (f"-{name}", value)]
            with model.with_suffix(".log").open("w") as log:
                subprocess.run([programs / program, *words], cwd=folder, stdout=log, check=True)

        run("opencv_createsamples", info="positives.info", num=count)
        start = time.perf_counter()
        sizes = {"numPos": int(POSITIVES_USED * count), "numStages": task.cascade_stages}
        run("opencv_traincascade", data=".", bg="backgrounds.txt", **sizes, **SETTINGS)
        seconds = time.perf_counter() - start
        model.write_bytes((folder / "cascade.xml").read_bytes())
    return seconds


def load(task: Task, model: Path) -> Callable[[Sample], Run]:
    width, height = task.cascade_window
    # The cascade takes a least side, which for a wide window is its height.
    return on_pixels(OpencvCascade(model, task.smallest_width * height // width).detect)


def _write_inputs(scenes: list[Scene], folder: Path) -> int:
    """Every crop and its mirror image, and the scenes with their objects painted out."""
    positives: list[str] = []
    backgrounds: list[str] = []
    for index, scene in enumerate(scenes):
        rest = scene.grey.copy()
        for x, y, width, height in scene.boxes:
            crop = scene.grey[y : y + height, x : x + width]
            rest[y : y + height, x : x + width] = np.median(scene.grey)
            for pixels in (crop, np.fliplr(crop)):
                name = f"positive-{len(positives)}.png"
                cv2.imwrite(str(folder / name), pixels)
                positives.append(f"{name} 1 0 0 {pixels.shape[1]} {pixels.shape[0]}\n")
        if np.ptp(rest) > 0:
            # A format that costs nothing to decode, since the trainer reads each one many times.
            cv2.imwrite(str(folder / f"background-{index}.pgm"), rest)
            backgrounds.append(f"background-{index}.pgm\n")
    (folder / "positives.info").write_text("".join(positives))
    (folder / "backgrounds.txt").write_text("".join(backgrounds))
    return len(positives)
