"""ISOMAP as a scikit-learn transformer."""

from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

from . import _native
from ._estimators import RandomState, seed_of, threads_of


class Isomap(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Coordinates whose distances follow the geodesic ones between samples, as `klboost isomap`.

    Args:
        n_neighbors: Each sample is linked with this many nearest others.
        n_components: The number of coordinates. `None` takes the elbow of the residual variance.
        n_landmarks: The samples from which geodesics are measured: a number, `"all"` for the exact
            method, or `"auto"`, which is exact for up to 3,000 samples.
        random_state: Draws the landmarks.
        n_jobs: Threads; -1 is one a core. They do not change the result.

    Attributes:
        embedding_: The coordinates of the fitted samples, in `float32`.
        residual_variance_: What 1, 2, ... coordinates leave unexplained; at least ten values.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 6,
        n_components: int | None = 2,
        n_landmarks: int | Literal["auto", "all"] = "auto",
        random_state: RandomState = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_components = n_components
        self.n_landmarks = n_landmarks
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Embeds the rows of `X`. `y` is not used."""
        asked = {
            "neighbours": self.n_neighbors,
            "dimensions": self.n_components,
            "landmarks": None if self.n_landmarks in ("auto", "all") else self.n_landmarks,
            "exact": self.n_landmarks == "all",
            "seed": seed_of(self.random_state),
        }
        for name in ("neighbours", "dimensions", "landmarks"):
            if asked[name] is not None:
                check_scalar(asked[name], f"the number of {name}", Integral, min_val=1)
        rows = validate_data(self, X, dtype=np.float32, order="C")
        self._embedding = _native.Embedding.fit(rows, asked, threads_of(self.n_jobs))
        self.embedding_ = self._embedding.coordinates().reshape(len(rows), -1)
        self.residual_variance_ = np.array(self._embedding.residual_variance())
        self._n_features_out = self.embedding_.shape[1]
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> NDArray[np.float32]:
        """Embeds the rows of `X`, and returns their coordinates."""
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> NDArray[np.float32]:
        """The coordinates of new rows, whose geodesics run through their nearest fitted ones."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float32, order="C", reset=False)
        return self._embedding.transform(rows, threads_of(self.n_jobs)).reshape(len(rows), -1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
