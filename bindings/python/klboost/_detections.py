"""What a detector returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import overload


@dataclass(frozen=True, slots=True)
class Detection:
    """One object. Positions are in pixels from the image's top left corner.

    Attributes:
        x, y, width, height: Its box, which may reach outside the image.
        score: The probability that it is an object.
        angle: Its roll in degrees, clockwise on screen.
        landmarks: `(x, y)` by name. Faces have `left_eye`, `right_eye`, `nose`, `mouth_left` and
            `mouth_right`; left is the picture's left.
        box: `(x, y, width, height)` in whole pixels inside the image, ready for slicing.
    """

    x: float
    y: float
    width: float
    height: float
    score: float
    angle: float
    landmarks: dict[str, tuple[float, float]] = field(hash=False)
    box: tuple[int, int, int, int]


@dataclass(frozen=True, slots=True)
class Detections(Sequence[Detection]):
    """The objects in one image, the most probable first: a sequence, which may be empty.

    Attributes:
        detections: The same objects, as a tuple.
        image_width, image_height: The size of the upright image, to which all positions refer.
        orientation: The EXIF orientation, from 1 to 8, by which a file was turned upright. It is 1
            if nothing was turned, as always for arrays and PIL images.
    """

    detections: tuple[Detection, ...]
    image_width: int
    image_height: int
    orientation: int

    def __len__(self) -> int:
        return len(self.detections)

    @overload
    def __getitem__(self, index: int) -> Detection: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Detection]: ...
    def __getitem__(self, index: int | slice) -> Detection | Sequence[Detection]:
        return self.detections[index]
