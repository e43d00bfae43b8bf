"""dlib's trainer of HOG filters, `train_simple_object_detector`."""

import math
import os
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np

from driver.contender import Run, clock, on_pixels
from driver.samples import Pixels, Sample, rescale

from .tasks import Box, Task

# dlib averages its loss over the images, so C must grow with them.
C_PER_IMAGE = 0.25
EPSILON = 0.05
# HOG has no cells at an image's edge, where objects may end.
MARGIN = 16
# Detections this far under dlib's threshold are scored too, to get the whole curve.
THRESHOLD_SHIFT = -1.0


def train(task: Task, model: Path) -> float:
    """Returns the seconds that the trainer itself took."""
    dlib = import_module("dlib")
    images, rectangles = [], []
    for scene in task.scenes():
        boxes = [_as_window(box, task) for box in scene.boxes]
        # One box that no window can match would stop the trainer.
        if all(right - left >= 0.8 * task.hog_window[0] for left, _, right, _ in boxes):
            images.append(np.pad(rescale(scene.grey, _scale(task)), MARGIN, mode="edge"))
            rectangles.append([dlib.rectangle(*box) for box in boxes])
    options = dlib.simple_object_detector_training_options()
    options.C = C_PER_IMAGE * len(images)
    options.epsilon = EPSILON
    options.add_left_right_image_flips = True
    options.detection_window_size = math.prod(task.hog_window)
    options.num_threads = os.cpu_count()
    options.upsample_limit = 0
    start = time.perf_counter()
    detector = dlib.train_simple_object_detector(images, rectangles, options)
    seconds = time.perf_counter() - start
    detector.save(str(model))
    return seconds


def load(task: Task, model: Path) -> Callable[[Sample], Run]:
    detector = import_module("dlib").fhog_object_detector(str(model))

    def detect(grey: Pixels) -> Run:
        padded = np.pad(grey, MARGIN, mode="edge")
        start = clock()
        found, scores, _ = detector.run(padded, 0, THRESHOLD_SHIFT)
        seconds = clock() - start
        rows = [
            (box.left() - MARGIN, box.top() - MARGIN, box.width(), box.height(), score)
            for box, score in zip(found, scores, strict=True)
        ]
        return Run(np.reshape(rows, (-1, 5)).astype(float), seconds)

    return on_pixels(detect, _scale(task))


def _scale(task: Task) -> float:
    """Shrinks images until the smallest object fills the window, which saves dlib time."""
    return task.hog_window[0] / task.smallest_width


def _as_window(box: Box, task: Task) -> tuple[int, int, int, int]:
    """The corners, in the shrunk and padded image, of a box of the window's shape."""
    x, y, width, height = (side * _scale(task) for side in box)
    zoom = task.hog_share * math.sqrt(width * height / math.prod(task.hog_window))
    across, down = (zoom * side for side in task.hog_window)
    left = MARGIN + x + (width - across) / 2
    top = MARGIN + y + (height - down) / 2
    return round(left), round(top), round(left + across) - 1, round(top + down) - 1
