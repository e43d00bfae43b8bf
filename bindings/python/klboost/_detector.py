"""Finding objects in images."""

from __future__ import annotations

from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from . import _native
from ._arguments import FilePath, Size, search
from ._detections import Detection, Detections

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class PilImage(Protocol):
    """Enough of `PIL.Image.Image` to know one, without needing Pillow."""

    def getbands(self) -> tuple[str, ...]: ...


Image: TypeAlias = "FilePath | bytes | bytearray | memoryview | ArrayLike | PilImage"
Channels: TypeAlias = Literal["rgb", "bgr"]


class Detector:
    """A model and how to search with it. Threads can share one, and it can be pickled.

    Args:
        model: A file made by `train`, or its bytes. By default, the built-in face model.
        min_size: The narrowest box: pixels, or a share of the shorter side such as `"5%"`. By
            default the model's smallest (faces: 24) or 2%, whichever is larger. Larger is faster.
        max_size: The widest box. By default an object may fill the image.
        min_score: The least probability to report. By default, the model's own threshold.
        quarter_turns: Also find objects on their side or upside down, in four times the time.
        threads: Threads to share each image. By default, only the caller's.

    Attributes:
        class_name: What the model finds, such as `"face"`.
        landmark_names: The keys of each detection's `landmarks`.

    Raises:
        OSError: The model's file cannot be read.
        ValueError: It is not an intact model, or an option is out of range.
    """

    def __init__(
        self,
        model: FilePath | bytes | None = None,
        *,
        min_size: Size | None = None,
        max_size: Size | None = None,
        min_score: float | None = None,
        quarter_turns: bool = False,
        threads: int | None = None,
    ) -> None:
        if model is None:
            self._model = _native.Model.face()
        elif isinstance(model, bytes):
            self._model = _native.Model.from_bytes(model)
        else:
            self._model = _native.Model.read(model)
        self._is_built_in = model is None
        self._search = search(min_size, max_size, min_score, quarter_turns, threads)
        self._detector = _native.Detector(self._model, self._search)
        self.class_name = self._model.class_name()
        self.landmark_names = tuple(self._model.landmark_names())

    def detect(self, image: Image, *, channels: Channels = "rgb") -> Detections:
        """Finds the objects in an image, the most probable first.

        Args:
            image: A path or a file's bytes, which are turned upright by their EXIF orientation; or
                a PIL image or a `uint8` or `uint16` array (grey, 3 channels, or 4 with alpha
                last), whose pixels are taken as they are.
            channels: The order of the colours in an array: `"bgr"` for OpenCV's.

        Raises:
            OSError: The file cannot be read.
            TypeError: `image` is none of those, or its pixels are of another type.
            ValueError: The file is damaged or unsupported, or the array has no image's shape.
        """
        if channels not in ("rgb", "bgr"):
            raise ValueError(f'channels is "rgb" or "bgr", not {channels!r}')
        if isinstance(image, str | PathLike):
            findings = self._detector.in_file(image)
        elif isinstance(image, bytes | bytearray | memoryview):
            findings = self._detector.in_bytes(bytes(image))
        else:
            # Not at the top, since loading NumPy takes longer than the command's whole run.
            from ._pixels import as_bytes

            findings = self._detector.in_pixels(*as_bytes(image, channels == "bgr"))
        found, width, height, orientation = findings
        detections = (
            Detection(*each[:6], dict(zip(self.landmark_names, each[6], strict=True)), each[7])
            for each in found
        )
        return Detections(tuple(detections), width, height, orientation)

    def __reduce__(self) -> tuple[Any, ...]:
        # The model travels by value, since its file may not be where the pickle goes.
        model = None if self._is_built_in else self._model.to_bytes()
        return partial(type(self), model, **self._search), ()

    def __repr__(self) -> str:
        return f"<klboost.Detector of {self.class_name!r}>"


def detect(
    image: Image,
    *,
    channels: Channels = "rgb",
    min_size: Size | None = None,
    max_size: Size | None = None,
    min_score: float | None = None,
    quarter_turns: bool = False,
    threads: int | None = None,
) -> Detections:
    """Finds the faces in an image, the most probable first.

    `image` is a path, a file's bytes, a PIL image or an array; give `channels="bgr"` for OpenCV's
    arrays. `Detector` and `Detector.detect` describe the options and the exceptions.
    """
    detector = Detector(
        min_size=min_size,
        max_size=max_size,
        min_score=min_score,
        quarter_turns=quarter_turns,
        threads=threads,
    )
    return detector.detect(image, channels=channels)
