"""Recall at a number of false alarms, whichever way a detector draws its boxes.

`README.md` states the rule.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from .contender import Boxes
from .truth import Labels

LOOSE_IOU = 0.25
IGNORED_SHARE = 0.5


def recalls(
    images: Sequence[tuple[Labels, Boxes]], min_iou: float, false_alarms: Sequence[int]
) -> list[float]:
    """For each number of false alarms, the percentage of faces found without exceeding it."""
    ranked = [(labels, found[np.argsort(-found[:, 4], kind="stable")]) for labels, found in images]
    shift, stretch = _box_convention(ranked)
    hit_scores: list[float] = []
    alarm_scores: list[float] = []
    for labels, found in ranked:
        corners, sizes, scores = np.hsplit(found, [2, 4])
        boxes = np.hstack([corners + shift * sizes, stretch * sizes])
        hits = _hits(boxes, labels.faces, min_iou)
        covered = _intersections(boxes, labels.ignored) >= IGNORED_SHARE * _areas(boxes)[:, None]
        hit_scores.extend(scores[hits, 0])
        alarm_scores.extend(scores[~hits & ~covered.any(axis=1), 0])

    # The threshold lies just above the first alarm too many, so equal scores fall together.
    alarm_scores.sort(reverse=True)
    thresholds = [alarm_scores[n] if n < len(alarm_scores) else -np.inf for n in false_alarms]
    face_count = sum(len(labels.faces) for labels, _ in images)
    return [100 * sum(score > least for score in hit_scores) / face_count for least in thresholds]


def _box_convention(ranked: Sequence[tuple[Labels, Boxes]]) -> list[NDArray[np.float64]]:
    """The median shift and stretch from a detection to its face, in the detection's own sizes."""
    corrections = [
        np.concatenate([(face[:2] - box[:2]) / box[2:4], face[2:] / box[2:4]])
        for labels, found in ranked
        for face, box in _loose_matches(labels.faces, found)
    ]
    if not corrections:
        return [np.zeros(2), np.ones(2)]
    return np.split(np.median(corrections, axis=0), 2)


def _loose_matches(faces: Boxes, ranked: Boxes) -> Iterator[tuple[Boxes, Boxes]]:
    """Each face with the best-scoring of the detections that lie on it more than on any other."""
    ious = _ious(ranked, faces)
    matches = (ious > LOOSE_IOU) & (ious == ious.max(axis=1, keepdims=True, initial=0))
    for face, matching in zip(faces, matches.T, strict=True):
        if matching.any():
            yield face, ranked[matching.argmax()]


def _hits(ranked: Boxes, faces: Boxes, min_iou: float) -> NDArray[np.bool_]:
    """Which detections get a face, when each in turn takes the free one that it overlaps most."""
    ious = _ious(ranked, faces)
    hits = np.zeros(len(ranked), bool)
    for rank in np.flatnonzero((ious >= min_iou).any(axis=1)):
        face = ious[rank].argmax()
        if ious[rank, face] >= min_iou:
            hits[rank] = True
            ious[:, face] = 0
    return hits


def _ious(rows: Boxes, columns: Boxes) -> NDArray[np.float64]:
    shared = _intersections(rows, columns)
    return shared / (_areas(rows)[:, None] + _areas(columns) - shared)


def _intersections(rows: Boxes, columns: Boxes) -> NDArray[np.float64]:
    starts = np.maximum(rows[:, None, :2], columns[:, :2])
    ends = np.minimum(rows[:, None, :2] + rows[:, None, 2:4], columns[:, :2] + columns[:, 2:4])
    sides: NDArray[np.float64] = (ends - starts).clip(min=0)
    return sides[..., 0] * sides[..., 1]


def _areas(boxes: Boxes) -> NDArray[np.float64]:
    return boxes[:, 2] * boxes[:, 3]
