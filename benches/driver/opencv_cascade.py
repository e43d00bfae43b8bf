"""OpenCV's cascade classifier, which runs both its Haar and its LBP models."""

from pathlib import Path

import cv2
import numpy as np

from .contender import Run, clock
from .samples import Pixels


class OpencvCascade:
    def __init__(self, weights: Path, min_size: int) -> None:
        cv2.setNumThreads(1)
        cv2.ocl.setUseOpenCL(False)
        self._classifier = cv2.CascadeClassifier(str(weights))
        self._min_size = (min_size, min_size)

    def detect(self, grey: Pixels) -> Run:
        """The score of a face is the number of windows that agree on it."""
        start = clock()
        boxes, windows = self._classifier.detectMultiScale2(
            grey, scaleFactor=1.1, minNeighbors=1, minSize=self._min_size
        )
        seconds = clock() - start
        return Run(np.column_stack([np.reshape(boxes, (-1, 4)), windows]).astype(float), seconds)
