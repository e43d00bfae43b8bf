"""Each contender's runs, summed up over the folder."""

from collections.abc import Sequence
from dataclasses import dataclass

from .contender import Contender
from .scoring import recalls
from .timing import Timed
from .truth import Truth, TruthError


@dataclass(frozen=True)
class Result:
    contender: Contender
    milliseconds: float
    decoding_milliseconds: float
    recalls: dict[int, float]
    """In percent, by the number of false alarms. Empty without a truth file."""


@dataclass(frozen=True)
class Results:
    rows: list[Result]
    time_unit: str
    input_summary: str


def summarise(
    contenders: Sequence[Contender],
    images: Sequence[Timed],
    truth: Truth | None,
    false_alarms: Sequence[int],
    *,
    per_photo: bool,
) -> Results:
    pixel_count = sum(image.pixel_count for image in images)
    unit, units = ("photo", len(images)) if per_photo else ("640x480", pixel_count / (640 * 480))
    summary = f"{len(images)} images of {pixel_count / len(images) / 1e6:.2f} megapixels on average"
    if truth:
        labels = [truth.images[image.path.resolve()] for image in images]
        face_count = sum(len(marked.faces) for marked in labels)
        if face_count == 0:
            raise TruthError("the truth file marks no face in these images")
        summary += f", {face_count} faces"

    rows = []
    runs_by_contender = zip(*(image.runs for image in images), strict=True)
    for contender, runs in zip(contenders, runs_by_contender, strict=True):
        recall = {}
        if truth:
            found = [(marked, run.faces) for marked, run in zip(labels, runs, strict=True)]
            percentages = recalls(found, truth.min_iou, false_alarms)
            recall = dict(zip(false_alarms, percentages, strict=True))
        milliseconds = 1000 * sum(run.seconds for run in runs) / units
        decoding_milliseconds = 1000 * sum(run.decoding_seconds for run in runs) / units
        rows.append(Result(contender, milliseconds, decoding_milliseconds, recall))
    return Results(rows, f"ms per {unit}", summary)
