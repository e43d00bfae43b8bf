#!/usr/bin/env python3
"""klboost beside LightGBM and interpret's EBM on two-class tables, all with their defaults.

    benches/tables.py tables/*.csv --peers lightgbm ebm

The class is the last column. Row n is tested in fold n mod 5. Every fit runs on one thread and is
timed in processor seconds; klboost's time is that of the whole command, reading the CSV included.
"""

import argparse
import io
import os
import pickle
import resource
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

FOLDS = 5
KLBOOST = Path(__file__).resolve().parents[1] / "target/release/klboost"


class Fit(NamedTuple):
    probabilities: Any
    seconds: float
    size: int


Contender = Callable[[pd.DataFrame, pd.DataFrame], Fit]


def read_table(path: Path) -> pd.DataFrame:
    """The table with plain names, and its class as 0 or 1 in the column `y`."""
    last_cells = pd.read_csv(path, header=None, dtype=str).iloc[:, -1]
    has_header = (last_cells == last_cells[0]).sum() == 1
    table = pd.read_csv(path, header=0 if has_header else None, na_values="?")
    labels = pd.factorize(table.pop(table.columns[-1]))[0]
    table.columns = [f"x{place}" for place in range(table.shape[1])]
    worded = table.select_dtypes(exclude="number").columns
    return table.astype(dict.fromkeys(worded, "category")).assign(y=labels)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def klboost(seed: int, train: pd.DataFrame, test: pd.DataFrame) -> Fit:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, check=True, stdout=subprocess.PIPE)
        train.to_csv(f"{folder}/train.csv", index=False)
        test.drop(columns="y").to_csv(f"{folder}/test.csv", index=False)
        start = children_seconds()
        run([KLBOOST, "fit", "train.csv", "--threads=1", f"--seed={seed}", "-o", "model.klb"])
        seconds = children_seconds() - start
        predicted = run([KLBOOST, "predict", "model.klb", "test.csv"]).stdout
        size = Path(folder, "model.klb").stat().st_size
    return Fit(pd.read_csv(io.BytesIO(predicted))["p_1"], seconds, size)


def fit_peer(model: Any, train: pd.DataFrame, test: pd.DataFrame) -> tuple[Any, float]:
    start = time.process_time()
    model.fit(train.drop(columns="y"), train["y"])
    seconds = time.process_time() - start
    return model.predict_proba(test.drop(columns="y"))[:, 1], seconds


def lightgbm(train: pd.DataFrame, test: pd.DataFrame) -> Fit:
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(n_jobs=1, verbose=-1)
    return Fit(*fit_peer(model, train, test), len(model.booster_.model_to_string()))


def ebm(train: pd.DataFrame, test: pd.DataFrame) -> Fit:
    from interpret.glassbox import ExplainableBoostingClassifier

    model = ExplainableBoostingClassifier(n_jobs=1)
    return Fit(*fit_peer(model, train, test), len(pickle.dumps(model)))


def give_up(*_: object) -> None:
    raise TimeoutError


def measure(contender: Contender, table: pd.DataFrame, folds: int, limit: float) -> Any:
    """The means of AUC, log loss, seconds and kilobytes over the first `folds` folds.

    If a peer's fit passes `limit` seconds, that is given as its time, and the rest as NaN.
    """
    signal.signal(signal.SIGPROF, give_up)
    figures = []
    for fold in range(folds):
        tested = np.arange(len(table)) % FOLDS == fold
        truth = table["y"][tested]
        signal.setitimer(signal.ITIMER_PROF, limit)
        try:
            chances, seconds, size = contender(table[~tested], table[tested])
        except TimeoutError:
            return [np.nan, np.nan, limit, np.nan]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        auc, loss = roc_auc_score(truth, chances), log_loss(truth, chances)
        figures.append([auc, loss, seconds, size / 1000])
    return np.mean(figures, axis=0)


def show(name: str, table: str, figures: Any) -> None:
    auc, loss, seconds, size = figures
    print(f"| {name} | {table} | {auc:.4f} | {loss:.4f} | {seconds:.2f} | {size:.1f} |", flush=True)


def main() -> None:
    peers: dict[str, Contender] = {"lightgbm": lightgbm, "ebm": ebm}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--peers", choices=peers, nargs="*", default=["lightgbm"])
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS)
    parser.add_argument("--limit", type=float, default=0, help="seconds before a fit is given up")
    parser.add_argument("--seed", type=int, default=0, help="klboost's")
    arguments = parser.parse_args()

    contenders: dict[str, Contender] = {"klboost": partial(klboost, arguments.seed)}
    contenders |= {name: peers[name] for name in arguments.peers}
    print("| | Table | AUC | Log loss | Seconds a fit | KB |\n|---|---|---|---|---|---|")
    for name, contender in contenders.items():
        rows = []
        for path in arguments.tables:
            rows.append(measure(contender, read_table(path), arguments.folds, arguments.limit))
            show(name, path.stem, rows[-1])
        show(name, "mean", np.mean(rows, axis=0))


if __name__ == "__main__":
    main()
