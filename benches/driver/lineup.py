"""Who takes part in each mode. The first contender is the one that the others are compared to."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .contender import Contender, on_pixels
from .opencv_cascade import OpencvCascade
from .worker import Worker
from .yunet import Yunet

WEIGHT_FILES = {
    "yunet": "yunet_s_dynamic.onnx",
    "rustface": "seeta_fd_frontal_v1.0.bin",
    "lbp": "lbpcascade_frontalface.xml",
    "haar": "haarcascade_frontalface_alt2.xml",
}
# Where klboost's face model starts by default.
SMALLEST_FACE = 24
# rustface 0.1.7 finds nothing smaller, whatever it is told, unless the image is enlarged.
RUSTFACE_WINDOW = 40


def find_weights(peer: str, places: Sequence[Path]) -> Path | None:
    """The peer's file, if it is one of `places` or lies below one."""
    name = WEIGHT_FILES[peer]
    paths = (path for place in places for path in (place, *sorted(place.rglob(name))))
    return next((path for path in paths if path.name == name and path.is_file()), None)


@dataclass(frozen=True)
class Lineup:
    worker: Path
    model: Path | None
    instruction_sets: Sequence[str]
    weights: Mapping[str, Path]
    """Of the peers that take part."""
    cleanup: ExitStack
    """Ends the workers."""

    def on_pixels(self, min_sizes: Sequence[str], scales: Sequence[float]) -> list[Contender]:
        """klboost at each least size, YuNet at each scale, and the other peers."""
        contenders = [
            Contender(
                f"klboost ({instructions})",
                _describe_min_size(size),
                on_pixels(self._klboost(instructions, size).detect),
            )
            for instructions in self.instruction_sets
            for size in min_sizes
        ]
        if weights := self.weights.get("yunet"):
            contenders += [
                Contender("YuNet_s", f"scale {scale:g}", on_pixels(Yunet(weights).detect, scale))
                for scale in scales
            ]
        if weights := self.weights.get("rustface"):
            rustface = self._start("rustface", weights)
            for size in (RUSTFACE_WINDOW, SMALLEST_FACE):
                run = on_pixels(rustface.detect, RUSTFACE_WINDOW / size)
                contenders.append(Contender("rustface", _describe_min_size(str(size)), run))
        for peer, family in (("lbp", "OpenCV LBP"), ("haar", "OpenCV Haar alt2")):
            if weights := self.weights.get(peer):
                run = on_pixels(OpencvCascade(weights, SMALLEST_FACE).detect)
                contenders.append(Contender(family, _describe_min_size(str(SMALLEST_FACE)), run))
        return contenders

    def on_files(self, reductions: Sequence[int]) -> list[Contender]:
        """klboost, which picks its own reduction, and YuNet after each of OpenCV's."""
        contenders = [
            Contender(
                f"klboost ({instructions})",
                "default",
                self._klboost(instructions, "default").decode_and_detect,
            )
            for instructions in self.instruction_sets
        ]
        if weights := self.weights.get("yunet"):
            for reduction in reductions:
                run = partial(Yunet(weights).decode_and_detect, reduction=reduction)
                contenders.append(Contender("OpenCV and YuNet_s", f"scale 1/{reduction}", run))
        return contenders

    def _klboost(self, instructions: str, min_size: str) -> Worker:
        return self._start("klboost", instructions, min_size, *filter(None, [self.model]))

    def _start(self, *arguments: str | Path) -> Worker:
        return self.cleanup.enter_context(closing(Worker(self.worker, *arguments)))


def _describe_min_size(size: str) -> str:
    if size == "default":
        return size
    return f"from {size} px" if size[-1:].isdigit() else f"from {size}"
