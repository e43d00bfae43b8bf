"""Detection in many files on a Dask cluster. It needs `pip install 'klboost[dask]'`.

For curation, give `klboost.curate` the argument `executor=client.get_executor()`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import dask
import dask.bag

from ._arguments import FilePath
from ._detections import Detections
from ._detector import Detector

__all__ = ["Record", "detect"]


class Record(NamedTuple):
    """One file's outcome: its `detections`, or else the `error` that kept it from being read."""

    image: FilePath
    detections: Detections | None
    error: OSError | ValueError | None


def detect(
    paths: Iterable[FilePath], detector: Detector | None = None, *, partition_size: int = 100
) -> dask.bag.Bag:
    """A lazy bag with a `Record` for each file, in order. A bad file does not stop the others.

    Args:
        paths: Image files, which every worker must find under these same names.
        detector: By default, the face detector. Its model travels with it.
        partition_size: The files in one task.
    """
    if isinstance(paths, str):
        raise TypeError("paths is a list of files, such as sorted(Path('photos').rglob('*.jpg'))")
    files = dask.bag.from_sequence(paths, partition_size=partition_size)
    return files.map(_record, dask.delayed(detector or Detector()))


def _record(path: FilePath, detector: Detector) -> Record:
    try:
        return Record(path, detector.detect(path), None)
    except (OSError, ValueError) as error:
        return Record(path, None, error)
