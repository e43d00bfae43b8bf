"""YuNet on ONNX Runtime.

Only the network is timed. Filling its input and reading its boxes would be cheap in a compiled
program, so they are left out in its favour.
"""

from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from .contender import Boxes, Run, clock
from .samples import Pixels, Sample, decode

STRIDES = (8, 16, 32)
# Low enough that the false alarms, not this threshold, limit its recall.
MIN_SCORE = 0.3
MAX_OVERLAP = 0.3
REDUCED_DECODING = {
    1: cv2.IMREAD_GRAYSCALE,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}


class Yunet:
    def __init__(self, weights: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._heads = [f"{head}_{stride}" for stride in STRIDES for head in ("cls", "obj", "bbox")]

    def detect(self, grey: Pixels) -> Run:
        padded = np.pad(grey, [(0, -side % max(STRIDES)) for side in grey.shape])
        batch = np.stack([padded] * 3, dtype=np.float32)[np.newaxis]
        start = clock()
        outputs = self._session.run(self._heads, {"input": batch})
        seconds = clock() - start
        levels = zip(STRIDES, outputs[0::3], outputs[1::3], outputs[2::3], strict=True)
        faces = np.concatenate([_faces_of_level(padded.shape[1], *level) for level in levels])
        return Run(_without_overlaps(faces), seconds)

    def decode_and_detect(self, sample: Sample, reduction: int) -> Run:
        start = clock()
        grey = decode(sample.path, REDUCED_DECODING[reduction])
        decoding_seconds = clock() - start
        network = self.detect(grey).magnified(reduction)
        return Run(network.faces, decoding_seconds + network.seconds, decoding_seconds)


def _faces_of_level(
    image_width: int,
    stride: int,
    class_scores: NDArray[np.float32],
    object_scores: NDArray[np.float32],
    shapes: NDArray[np.float32],
) -> Boxes:
    """Each cell of a level gives a centre's offset and the logarithm of a size, in strides."""
    scores = np.sqrt((class_scores * object_scores).clip(0, 1)).ravel()
    cells = np.flatnonzero(scores > MIN_SCORE)
    rows, columns = np.divmod(cells, image_width // stride)
    offsets, log_sizes = np.hsplit(shapes.reshape(-1, 4)[cells], 2)
    sizes = np.exp(log_sizes)
    corners = np.column_stack([columns, rows]) + offsets - sizes / 2
    return np.column_stack([corners * stride, sizes * stride, scores[cells]])


def _without_overlaps(faces: Boxes) -> Boxes:
    kept = cv2.dnn.NMSBoxes(faces[:, :4].tolist(), faces[:, 4].tolist(), MIN_SCORE, MAX_OVERLAP)
    return faces[list(kept)]
