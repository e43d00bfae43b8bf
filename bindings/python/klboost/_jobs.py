"""Training and measuring detectors."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, NamedTuple

from . import _native
from ._arguments import FilePath, Size, checked_threads, search
from ._detector import Detector


class CurvePoint(NamedTuple):
    """What is reported at one threshold."""

    min_score: float
    found: int
    false_alarms: int


@dataclass(frozen=True)
class Evaluation:
    """How well a model's detections agree with labels, matched at an IoU of 0.5.

    Attributes:
        images, objects: How many were compared.
        min_score: The threshold at which `found` and `false_alarms` are counted.
        average_precision: The area under precision against recall, as in Pascal VOC.
        landmark_error: The mean, as a share of the eye distance or else of the box's width.
        curve: A point for each distinct score, the highest first.
        failures: Images that could not be used. Each was named in a warning.
    """

    images: int
    objects: int
    min_score: float
    found: int
    false_alarms: int
    average_precision: float
    landmark_error: float | None
    curve: tuple[CurvePoint, ...] = field(repr=False)
    failures: int

    @property
    def recall(self) -> float:
        """The share of the objects found at `min_score`; NaN if there are none."""
        return self.found / self.objects if self.objects else float("nan")


@dataclass(frozen=True)
class Training:
    """What `train` made.

    Attributes:
        detector: The new model, with the default options.
        held_back: How it does on the images that it was not trained on.
        hurried: Whether the time limit cut the training short.
    """

    detector: Detector
    held_back: Evaluation
    hurried: bool


def train(
    labels: FilePath | Iterable[FilePath] = (),
    *,
    output: FilePath,
    positives: FilePath | Iterable[FilePath] = (),
    backgrounds: FilePath | Iterable[FilePath] = (),
    validation: FilePath | None = None,
    class_name: str | None = None,
    rotation: float | Literal["any"] | None = None,
    method: Literal["klboost", "klboost-2003", "adaboost"] = "klboost",
    time_limit: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[str, float], object] | None = None,
) -> Training:
    """Trains a detector, as `klboost train` does. After Ctrl-C, the same call resumes.

    Args:
        labels: Labels of images in which every object is marked; the rest is background.
        output: The model file to write.
        positives: Labels of images whose unmarked parts say nothing, or folders of crops.
        backgrounds: Folders or lists of images without any object.
        validation: Labels to set thresholds and to measure on. By default a share is held back.
        class_name: The class to learn, if the labels have several; or its name, if they have none.
        rotation: Objects may lie at up to this many degrees either way.
        method: The default detector or, for comparison, one of the papers' cascades.
        time_limit: Hurry if need be, to finish in about this many seconds.
        seed: The same seed and data give the same model, unless there is a time limit.
        threads: By default, one a core.
        progress: Called with the step's name and the share of all the work that is done.

    Raises:
        OSError: The labels cannot be read, or the model cannot be written.
        ValueError: The labels or the options cannot be used. A bad image only gives a warning.
    """
    asked = {
        "labels": _paths(labels),
        "positives": _paths(positives),
        "backgrounds": _paths(backgrounds),
        "validation": validation,
        "class_name": class_name,
        "rotation": 180 if rotation == "any" else rotation,
        "method": method,
        "time_limit": time_limit,
        "seed": seed,
        "threads": checked_threads(threads),
        "output": output,
    }
    measures, hurried = _native.train(asked, progress)
    return Training(Detector(output), _evaluation(**measures), hurried)


def evaluate(
    labels: FilePath,
    model: FilePath | None = None,
    *,
    class_name: str | None = None,
    report: FilePath | None = None,
    min_size: Size | None = None,
    max_size: Size | None = None,
    min_score: float | None = None,
    quarter_turns: bool = False,
    threads: int | None = None,
) -> Evaluation:
    """Measures a model on images in which every object is marked, as `klboost eval` does.

    Args:
        labels: In any format that the command reads.
        model: A model file. By default, the built-in face model.
        class_name: The class to measure, if the labels have several. By default, the model's.
        report: An HTML page to write, with the curves and the worst mistakes.
        min_size, max_size, min_score, quarter_turns: As for `Detector`.
        threads: By default, one a core.

    Raises:
        OSError: The labels or the model cannot be read.
        ValueError: They or the options cannot be used. A bad image only gives a warning.
    """
    options = search(min_size, max_size, min_score, quarter_turns, threads)
    return _evaluation(**_native.evaluate(labels, model, class_name, report, options))


def _paths(paths: FilePath | Iterable[FilePath]) -> list[FilePath]:
    return [paths] if isinstance(paths, str | PathLike) else list(paths)


def _evaluation(curve: list[tuple[float, int, int]], **measures: Any) -> Evaluation:
    return Evaluation(curve=tuple(map(CurvePoint._make, curve)), **measures)
