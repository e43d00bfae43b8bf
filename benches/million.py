#!/usr/bin/env python3
"""Times `klboost fit` and `predict` on a made-up CSV of a million rows and 30 columns."""

import argparse
import io
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from cases.inputs import table
from tables import KLBOOST

ROWS_TESTED = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True)
        table(Path(folder, "train.csv"), rows, seed=0)
        labels, log_odds = table(Path(folder, "test.csv"), ROWS_TESTED, seed=1)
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
