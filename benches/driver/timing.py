"""Times the contenders so that a busy machine treats them all alike.

They take turns on each image, so a slow spell falls on all of them. Noise only ever adds time, so
each one's fastest run on an image counts; and a round covers the whole folder, so one slow spell
does not spoil all the runs on an image.
"""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .contender import Contender, Run
from .samples import ImageError, Sample


@dataclass
class Timed:
    """An image, and each contender's fastest run on it."""

    path: Path
    pixel_count: int
    runs: list[Run]


def stay_on_one_core() -> None:
    """Cores may differ in speed. Processes started after this call inherit the choice."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def time_all(contenders: Sequence[Contender], paths: Sequence[Path], rounds: int) -> list[Timed]:
    """An image on which any contender fails is named, and left out for all."""
    for warm_up in paths:
        with suppress(ImageError):
            _time_once(contenders, warm_up)
            break

    best: dict[Path, Timed] = {}
    failed: set[Path] = set()
    for number in range(1, rounds + 1):
        print(f"round {number} of {rounds}", file=sys.stderr)
        for path in (path for path in paths if path not in failed):
            try:
                latest = _time_once(contenders, path)
            except ImageError as error:
                print(f"left out {path}: {error}", file=sys.stderr)
                failed.add(path)
                continue
            timed = best.setdefault(path, latest)
            pairs = zip(timed.runs, latest.runs, strict=True)
            timed.runs = [min(pair, key=lambda run: run.seconds) for pair in pairs]
    return [timed for timed in best.values() if timed.path not in failed]


def _time_once(contenders: Sequence[Contender], path: Path) -> Timed:
    sample = Sample(path)
    return Timed(path, sample.grey.size, [contender.run(sample) for contender in contenders])
