"""Arguments that several functions take."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from ._native import Search

FilePath: TypeAlias = str | PathLike[str]
Size: TypeAlias = float | str
"""The width of a box: pixels, or a share of the image's shorter side such as `"5%"`."""


def checked_threads(threads: int | None) -> int | None:
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be 1 or more, not {threads}")
    return threads


def search(
    min_size: Size | None,
    max_size: Size | None,
    min_score: float | None,
    quarter_turns: bool,
    threads: int | None,
) -> Search:
    return {
        "min_size": None if min_size is None else str(min_size),
        "max_size": None if max_size is None else str(max_size),
        "min_score": min_score,
        "quarter_turns": quarter_turns,
        "threads": checked_threads(threads),
    }
