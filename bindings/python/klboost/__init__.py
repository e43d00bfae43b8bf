"""A fast, accurate face and object detector for plain CPUs, and the tool to train it.

>>> import klboost
>>> for face in klboost.detect("photo.jpg"):
...     print(face.box, face.score)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._curate import Curation, Decision, curate
from ._detections import Detection, Detections
from ._detector import Detector, detect
from ._jobs import CurvePoint, Evaluation, Training, evaluate, train
from ._native import VERSION

__version__ = VERSION
__all__ = [
    "Curation",
    "CurvePoint",
    "Decision",
    "Detection",
    "Detections",
    "Detector",
    "Evaluation",
    "Training",
    "curate",
    "detect",
    "evaluate",
    "train",
]

# The estimators are loaded on first use, since only they need scikit-learn.
if TYPE_CHECKING:
    from ._classifier import KLBoostClassifier as KLBoostClassifier
    from ._isomap import Isomap as Isomap
else:

    def __getattr__(name: str) -> type:
        module = {"Isomap": "._isomap", "KLBoostClassifier": "._classifier"}.get(name)
        if module is None:
            raise AttributeError(f"module 'klboost' has no attribute {name!r}")
        try:
            return getattr(import_module(module, __name__), name)
        except ImportError as error:
            raise ImportError(f"{name} needs: pip install 'klboost[sklearn]'") from error
