"""KLBoosting as a scikit-learn classifier."""

from numbers import Integral
from typing import Any, Self, TypeAlias

import narwhals as nw
import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    check_scalar,
    column_or_1d,
    validate_data,
)

from . import _native
from ._arguments import FilePath
from ._estimators import RandomState, seed_of, threads_of

Cells: TypeAlias = NDArray[np.float32] | tuple[list[str], NDArray[np.int64]]
"""A column: numbers, or the names of categories and each row's place among them, or -1."""


class KLBoostClassifier(ClassifierMixin, BaseEstimator):
    """Kullback-Leibler Boosting for any table, as `klboost fit` and `klboost predict`.

    It takes arrays of numbers, and data frames whose columns hold numbers, text or categories.
    Values may be missing. Cross-validation chooses the model's size and calibrates it.

    Args:
        max_features: The most boosted features for each class. Fewer make a smaller model.
        random_state: Seeds the draws of rows and columns.
        n_jobs: Threads; -1 is one a core. They do not change the result.

    Attributes:
        classes_: The classes, in the order of the columns of `predict_proba`.
        feature_importances_: Each column's share of the evidence.
    """

    def __init__(
        self,
        *,
        max_features: int | None = None,
        random_state: RandomState = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.max_features = max_features
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learns to predict the classes `y` from the rows of `X`."""
        if self.max_features is not None:
            check_scalar(self.max_features, "max_features", Integral, min_val=1)
        truth = column_or_1d(y, warn=True)
        check_classification_targets(truth)
        columns = self._columns(X, None)
        check_consistent_length(X, truth)
        classes, labels = np.unique(truth, return_inverse=True)
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(len(columns))])
        target_name = str(getattr(y, "name", None) or "class")
        self._model = _native.Classifier.fit(
            list(zip(names, columns, strict=True)),
            (target_name, [str(name) for name in classes], labels.astype(np.uint32)),
            self.max_features,
            seed_of(self.random_state),
            threads_of(self.n_jobs),
        )
        self.classes_: NDArray[Any] = classes
        self.feature_importances_ = np.array(self._model.importances())
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """For each row, the probability of each of `classes_`."""
        check_is_fitted(self, "classes_")
        columns = self._columns(X, self._model.categorical())
        return self._model.predict(columns, threads_of(self.n_jobs)).reshape(-1, len(self.classes_))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """For each row, the likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def save(self, path: FilePath) -> None:
        """Writes a model file for `klboost predict` and `klboost inspect`."""
        check_is_fitted(self, "classes_")
        self._model.save(path)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _columns(self, table: Any, categorical: list[bool] | None) -> list[Cells]:
        """`categorical` has the fitted kinds, since a column of blanks does not show its own."""
        frame = nw.from_native(table, eager_only=True, pass_through=True)
        if not isinstance(frame, nw.DataFrame):
            numbers = check_array(table, dtype=np.float32, order="F", ensure_all_finite="allow-nan")
            validate_data(self, numbers, reset=categorical is None, skip_check_array=True)
            return list(numbers.T)
        validate_data(self, table, reset=categorical is None, skip_check_array=True)
        columns = list(frame.iter_columns())
        kinds = categorical or [not column.dtype.is_numeric() for column in columns]
        pairs = zip(columns, kinds, strict=True)
        return [_categories(column) if kind else _numbers(column) for column, kind in pairs]


def _numbers(column: "nw.Series[Any]") -> Cells:
    return np.ascontiguousarray(column.cast(nw.Float32).to_numpy(), np.float32)


def _categories(column: "nw.Series[Any]") -> Cells:
    if column.dtype.is_temporal():
        raise TypeError(f"the column {column.name!r} holds times: turn it into numbers")
    present = ~column.is_null().to_numpy()
    places: dict[object, int] = {}
    codes = np.full(len(column), -1, np.int64)
    values = column.drop_nulls().to_list()
    codes[present] = [places.setdefault(value, len(places)) for value in values]
    return [_name(value) for value in places], codes


def _name(category: object) -> str:
    # pandas turns a column of whole numbers into floats when one of them is missing.
    return str(int(category) if isinstance(category, float) and category.is_integer() else category)
