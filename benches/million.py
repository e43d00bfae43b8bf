#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found,import-untyped"
"""Times `klboost fit` and `predict` on a made-up CSV of a million rows and 30 columns."""

import argparse
import io
import subprocess
import tempfile
import time
from functools import partial
from typing import Any

import numpy as np
from compare import KLBOOST
from sklearn.metrics import roc_auc_score

COLUMNS = 30
ROWS_TESTED = 100_000


def write_table(path: str, rows: int, seed: int) -> tuple[Any, Any]:
    """Returns the classes, and the true log-odds that they were drawn by."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(COLUMNS, rows))
    log_odds = x[:10].sum(axis=0) / 3 + x[10] * x[11] + np.sin(3 * x[12])
    log_odds += 2 * ((x[13] > 0.5) & (x[14] < 0)) - np.hypot(x[15], x[16])
    labels = random.logistic(size=rows) < log_odds
    np.savetxt(path, np.vstack([x, labels]).T, fmt=["%.5f"] * COLUMNS + ["%d"], delimiter=",")
    return labels, log_odds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True)
        write_table(f"{folder}/train.csv", rows, seed=0)
        labels, log_odds = write_table(f"{folder}/test.csv", ROWS_TESTED, seed=1)
        start = time.perf_counter()
        run([KLBOOST, "fit", "train.csv", "-o", "model.klb"])
        fitted = time.perf_counter()
        predicted = run([KLBOOST, "predict", "model.klb", "test.csv"], stdout=subprocess.PIPE)
        done = time.perf_counter()
    chances = np.loadtxt(io.BytesIO(predicted.stdout), delimiter=",", skiprows=1, usecols=2)
    print(f"fit: {fitted - start:.1f} s; predict {ROWS_TESTED} rows: {done - fitted:.2f} s")
    reached, best = roc_auc_score(labels, chances), roc_auc_score(labels, log_odds)
    print(f"AUC {reached:.4f}, where the true log-odds reach {best:.4f}")


if __name__ == "__main__":
    main()
