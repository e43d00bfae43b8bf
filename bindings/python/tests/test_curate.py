import csv
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import PHOTO, Command
from distributed import Client, LocalCluster

import klboost
import klboost.dask

# Enough to be divided into blocks.
MANY = np.random.default_rng(0).random((21_000, 3), np.float32)


@pytest.fixture(scope="module")
def client() -> Iterator[Any]:
    """Two worker processes."""
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        yield client


def test_an_array_gives_what_the_command_gives(command: Command, tmp_path: Path) -> None:
    np.save(tmp_path / "rows.npy", MANY[:500])
    command("curate", "rows.npy", "--keep=20%", "--metric=cosine", "-o", "verdicts.csv")
    printed = list(csv.DictReader((tmp_path / "verdicts.csv").read_text().splitlines()))
    curation = klboost.curate(MANY[:500], keep="20%", metric="cosine")
    assert [own.rank for own in curation.decisions] == [int(row["rank"]) for row in printed]
    assert MANY[curation.kept].shape == (100, 3)
    assert klboost.curate(pd.DataFrame(MANY[:500]), keep=100, metric="cosine") == curation


def test_images_are_named_by_their_paths(rings: Path, tmp_path: Path) -> None:
    photos = shutil.copytree(rings.parent, tmp_path / "photos", ignore=lambda *_: [rings.name])
    shutil.copy(photos / "3.png", photos / "copy.png")
    (photos / "empty.png").touch()
    with pytest.warns(UserWarning, match="empty.png"):
        *_, last = klboost.curate(photos, keep=30).decisions
    assert last == (str(photos / "copy.png"), "redundant", 31, str(photos / "3.png"), 0)


@pytest.mark.parametrize(
    "amount", [{}, {"keep": 0.7}, {"keep": "0%"}, {"keep": 5, "min_distance": 1}, {"keep": -1}]
)
def test_an_unclear_amount_is_refused(amount: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match="either keep"):
        klboost.curate(MANY, **amount)


def test_an_executors_exception_reaches_the_caller() -> None:
    closed = ThreadPoolExecutor()
    closed.shutdown()
    with pytest.raises(RuntimeError, match="after shutdown"):
        klboost.curate(MANY, keep=100, executor=closed)


def test_a_cluster_curates_as_one_machine_does(client: Any) -> None:
    def tasks_done() -> list[int]:
        return list(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks_done()
    spread = klboost.curate(MANY, keep=100, executor=client.get_executor())
    assert all(now > then for now, then in zip(tasks_done(), before, strict=True))
    assert spread == klboost.curate(MANY, keep=100)


def test_a_cluster_detects_as_one_machine_does(client: Any, rings: Path) -> None:
    paths, detector = [PHOTO, *sorted(rings.parent.glob("*.png"))], klboost.Detector(min_score=0)
    bag = klboost.dask.detect([*paths, "absent.jpg"], detector, partition_size=8)
    *found, absent = client.compute(bag).result()
    assert found == [(path, detector.detect(path), None) for path in paths]
    assert absent.detections is None and isinstance(absent.error, FileNotFoundError)
