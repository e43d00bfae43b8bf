"""Thinning a set of samples."""

from __future__ import annotations

import csv
import os
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

from . import _native
from ._arguments import FilePath, checked_threads

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Verdict = Literal["keep", "redundant", "outlier"]


class Decision(NamedTuple):
    """What becomes of one sample.

    Attributes:
        sample: A row's number from 0, an image's path, or a path and `#` and a box's number.
        verdict: Whether it is kept, or why not.
        rank: Its place, from 1 for the sample that would be dropped last.
        nearest_kept: The kept sample nearest to it, which for a kept sample is itself.
        distance: How far that is.
    """

    sample: int | str
    verdict: Verdict
    rank: int
    nearest_kept: int | str
    distance: float


@dataclass(frozen=True, repr=False)
class Curation:
    """A `Decision` for each sample, in their order. `pandas.DataFrame` takes `decisions`."""

    decisions: tuple[Decision, ...]

    @property
    def kept(self) -> list[Any]:
        """The kept samples, in their order: `array[curation.kept]` is the subset."""
        return [decision.sample for decision in self.decisions if decision.verdict == "keep"]

    def __repr__(self) -> str:
        return f"<klboost.Curation keeping {len(self.kept)} of {len(self.decisions)}>"


def curate(
    samples: FilePath | ArrayLike,
    *,
    keep: int | str | None = None,
    min_distance: float | None = None,
    metric: Literal["euclidean", "cosine"] = "euclidean",
    class_name: str | None = None,
    equalise: bool = True,
    standardise: bool = False,
    neighbours: int = 6,
    export: FilePath | None = None,
    report: FilePath | None = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
) -> Curation:
    """Thins too many, too similar samples to an evenly spread subset, as `klboost curate` does.

    Args:
        samples: A folder of images, labels, an `.npy` file or a CSV table; or an array or a data
            frame of vectors or of image patches, which goes through a temporary file.
        keep: How many to keep, or a share such as `"70%"`.
        min_distance: Or drop one of every two samples whose geodesic distance is less than this.
        metric: How distance is measured.
        class_name: The class to take, if labels have several.
        equalise: Equalise the histograms of images and patches. Vectors never are.
        standardise: Give the columns of a CSV table equal weight, whatever their units.
        neighbours: Each sample is linked with this many nearest others.
        export: Where to write the kept samples.
        report: Where to write an HTML report.
        seed: The same seed and samples give the same result.
        threads: On this machine. By default, one a core.
        executor: Where to thin the blocks into which more than 20,000 samples are divided, such as
            a Dask client's `get_executor()`. It does not change the result.

    Raises:
        OSError: The input cannot be read, or an output cannot be written.
        ValueError: The input or the options cannot be used. A bad image only gives a warning.
    """
    if metric not in ("euclidean", "cosine"):
        raise ValueError(f'metric is "euclidean" or "cosine", not {metric!r}')
    with TemporaryDirectory(prefix="klboost-") as folder:
        verdicts = Path(folder).resolve() / "verdicts.csv"
        asked = _amount(keep, min_distance) | {
            "path": _as_file(samples, verdicts.with_name("samples.npy")),
            "cosine": metric == "cosine",
            "class_name": class_name,
            "equalise": equalise,
            "standardise": standardise,
            "neighbours": neighbours,
            "seed": seed,
            "threads": checked_threads(threads),
            "output": verdicts,
            "export": export,
            "report": report,
        }
        _native.curate(asked, partial(executor.map, _thin_parcel) if executor else None)
        return _read(verdicts)


def _amount(keep: int | str | None, min_distance: float | None) -> dict[str, object]:
    amount: dict[str, object] = dict.fromkeys(["count", "share", "min_distance"])
    if keep is None:
        if min_distance is not None and 0 < min_distance < inf:
            return amount | {"min_distance": min_distance}
    elif min_distance is None:
        if isinstance(keep, str) and keep.endswith("%") and 0 < float(keep[:-1]) <= 100:
            return amount | {"share": float(keep[:-1]) / 100}
        if str(keep).isdigit() and int(keep) > 0:
            return amount | {"count": int(keep)}
    raise ValueError('give either keep, such as 1500 or "70%", or a min_distance above 0')


def _as_file(samples: FilePath | ArrayLike, spare: Path) -> FilePath:
    if isinstance(samples, str | os.PathLike):
        return samples
    import numpy as np

    array = np.asarray(samples)
    np.save(spare, np.asarray(array, np.float32 if array.dtype.kind in "Ob" else None, order="C"))
    return spare


def _thin_parcel(parcel: bytes) -> bytes:
    return _native.thin_parcel(parcel)


def _read(verdicts: Path) -> Curation:
    def sample(name: str) -> int | str:
        return int(name) if name.isdigit() else os.path.normpath(verdicts.parent / name)

    with verdicts.open(encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file)
    decisions = (
        Decision(sample(name), cast(Verdict, verdict), int(rank), sample(nearest), float(distance))
        for name, verdict, rank, nearest, distance in rows
        if verdict
    )
    return Curation(tuple(decisions))
