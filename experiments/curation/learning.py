"""Trains a small cascade on patches, through the program `patch-cascade`."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from patches import Patches
from running import RELEASE

Scores = NDArray[np.float64]


class Learner:
    """Keeps the negatives and the test patches on disk, for many trainings."""

    def __init__(self, negatives: Patches, a_stage: int, tests: Sequence[Patches]) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._a_stage = a_stage
        self._ends = np.cumsum([len(test) for test in tests])
        np.save(self._path("negatives"), negatives)
        np.save(self._path("tests"), np.concatenate(tests))

    def scores(self, method: str, stages: list[int], positives: Patches, seed: int) -> list[Scores]:
        """The scores of each set of tests. `stages` gives each stage's number of features."""
        np.save(self._path("positives"), positives)
        files = map(self._path, ("positives", "negatives", "tests"))
        arguments = [method, seed, self._a_stage, *files, *stages]
        command = [RELEASE / "patch-cascade", *map(str, arguments)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return np.split(np.frombuffer(output, "<f8"), self._ends[:-1])

    def _path(self, name: str) -> Path:
        return Path(self._folder.name, f"{name}.npy")


def found(faces: Scores, others: Scores, false_alarm_rate: float) -> float:
    """The percentage of faces above the threshold that lets this share of the others through."""
    threshold = np.quantile(others, 1 - false_alarm_rate, method="higher")
    return 100 * float(np.mean(faces > threshold))


def area_under_roc(faces: Scores, others: Scores) -> float:
    """In percent."""
    rising = np.sort(others)
    below = rising.searchsorted(faces, "left") + rising.searchsorted(faces, "right")
    return 50 * float(below.mean()) / len(others)
