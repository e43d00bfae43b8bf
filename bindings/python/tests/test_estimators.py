import csv
import os
import pickle
import signal
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import Command
from sklearn import datasets, manifold
from sklearn.utils.estimator_checks import check_estimator

from klboost import Isomap, KLBoostClassifier


@pytest.mark.parametrize("estimator", [Isomap(), KLBoostClassifier(max_features=30)], ids=repr)
def test_scikit_learns_checks_pass(estimator: object) -> None:
    check_estimator(estimator)


def test_isomap_agrees_with_scikit_learns_on_a_data_frame() -> None:
    roll = pd.DataFrame(datasets.make_swiss_roll(700, random_state=0)[0], columns=list("xyz"))
    own = Isomap(n_neighbors=8).set_output(transform="pandas").fit(roll[:600])
    peer = manifold.Isomap(n_neighbors=8).fit(roll[:600])
    placed = own.transform(roll[600:])
    assert list(placed.columns) == ["isomap0", "isomap1"]
    np.testing.assert_allclose(abs(own.embedding_), abs(peer.embedding_), atol=0.02)
    np.testing.assert_allclose(abs(placed), abs(peer.transform(roll[600:])), atol=0.02)


def customers(count: int, seed: int) -> tuple[Any, Any]:
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": pd.array(random.integers(18, 80, count), "Int64"),
            "job": random.choice(["clerk", "cook", "pilot"], count),
            "district": pd.Categorical(random.choice([11, 22, 33], count)),
            "noise": random.normal(size=count),
        }
    )
    buys = ((table.age > 50) & (table.job != "cook")) | (table.district == 22)
    truth = buys.map({True: "yes", False: "no"}).rename("buys")
    return table.mask(random.random(table.shape) < 0.01), truth


def test_the_classifier_takes_text_categories_and_blanks(command: Command, tmp_path: Path) -> None:
    model = KLBoostClassifier().fit(*customers(800, seed=1))
    table, truth = customers(300, seed=2)
    assert model.score(table, truth) > 0.93
    assert model.feature_names_in_[model.feature_importances_.argmin()] == "noise"

    chances = pickle.loads(pickle.dumps(model)).predict_proba(table)
    model.save(tmp_path / "model.klb")
    table.to_csv(tmp_path / "table.csv", index=False)
    printed = csv.DictReader(command("predict", "model.klb", "table.csv").splitlines())
    np.testing.assert_allclose([float(row["p_yes"]) for row in printed], chances[:, 1], atol=1e-3)

    blanks = model.predict_proba(table[:1].assign(job=np.nan, age=None))
    assert blanks.shape == (1, 2) and blanks.sum() == pytest.approx(1)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(table[table.columns[::-1]])


@pytest.mark.parametrize("fit", [Isomap().fit, KLBoostClassifier().fit])
def test_ctrl_c_interrupts_a_long_fit(fit: Callable[..., object]) -> None:
    rows = np.random.default_rng(0).random((300_000, 20), np.float32)
    usual_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        fit(rows, (rows.sum(axis=1) * 3).astype(int))
    signal.signal(signal.SIGINT, usual_handler)
