#!/usr/bin/env python3
"""Trains klboost, opencv_traincascade and dlib on the same images, and compares. See README.md."""

import subprocess
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from driver.contender import Contender, on_pixels
from driver.scoring import recalls
from driver.timing import time_all
from driver.truth import read_truth
from driver.worker import Worker, available_instruction_sets, build_worker
from trainers import dlib_hog, traincascade
from trainers.tasks import TASKS, Task

ROOT = Path(__file__).resolve().parents[1]
TRAINERS = ("opencv", "dlib", "klboost")
FALSE_ALARMS = 4
VGA_PIXELS = 640 * 480

Trained = tuple[Contender, float]
"""A detector, and the seconds that its training took."""


def parse_arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds uiuc-cars and bccd")
    parser.add_argument("--opencv", type=Path, default=Path(), help="opencv_traincascade's folder")
    parser.add_argument("--store", type=Path, default=ROOT / "target/trained", help="for models")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--trainers", nargs="+", choices=TRAINERS, default=TRAINERS)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each detector on each image")
    return parser.parse_args()


def train_once(model: Path, train: Callable[[Path], float]) -> float:
    """A peer's model is kept with its time, and is trained again only if they are deleted."""
    record = model.with_suffix(".seconds")
    if not (model.exists() and record.exists()):
        print(f"training {model.name}", file=sys.stderr)
        record.write_text(str(train(model)))
    return float(record.read_text())


def train_peers(task: Task, options: Namespace) -> Iterator[Trained]:
    if "opencv" in options.trainers:
        model, programs = options.store / f"{task.name}-opencv.xml", options.opencv.resolve()
        seconds = train_once(model, lambda model: traincascade.train(task, model, programs))
        yield Contender("opencv_traincascade", "LBP", traincascade.load(task, model)), seconds
    if "dlib" in options.trainers:
        model = options.store / f"{task.name}-dlib.svm"
        seconds = train_once(model, lambda model: dlib_hog.train(task, model))
        yield Contender("dlib", "HOG", dlib_hog.load(task, model)), seconds


def train_klboost(
    task: Task, peers: list[Trained], store: Path, cleanup: ExitStack
) -> Iterator[Trained]:
    """With its defaults, and then within half of each peer's time."""
    worker = build_worker()
    fastest = available_instruction_sets(worker)[0]
    subprocess.run(["cargo", "build", "--release", "--workspace", "--bins"], cwd=ROOT, check=True)
    for limit in [[], *(["--time-limit", f"{seconds / 2:.1f}s"] for _, seconds in peers)]:
        model = store / f"{task.name}-klboost{''.join(limit)}.klb"
        command = [worker.with_name("klboost"), "train", *task.klboost_inputs, *limit, "-o", model]
        start = time.perf_counter()
        subprocess.run(command, stdout=sys.stderr, check=True)
        seconds = time.perf_counter() - start
        scanner = cleanup.enter_context(
            closing(Worker(worker, "klboost", fastest, "default", model))
        )
        yield (
            Contender("klboost", " ".join(limit) or "defaults", on_pixels(scanner.detect)),
            seconds,
        )


def table(task: Task, trained: list[Trained], rounds: int) -> str:
    contenders = [contender for contender, _ in trained]
    columns = {
        f"Trainer, {task.name}": [contender.name for contender in contenders],
        "Training, s": [f"{seconds:.1f}" for _, seconds in trained],
    }
    searched = []
    for path in task.truths:
        truth = read_truth(path)
        timed = time_all(contenders, list(truth.images), rounds)
        by_contender = zip(*(image.runs for image in timed), strict=True)
        labels = [truth.images[image.path] for image in timed]
        pairs = ([*zip(labels, (run.faces for run in runs), strict=True)] for runs in by_contender)
        columns[f"{path.name} at {FALSE_ALARMS} false alarms"] = [
            f"{recalls(images, truth.min_iou, [FALSE_ALARMS])[0]:.1f}%" for images in pairs
        ]
        searched += timed
    frames = sum(image.pixel_count for image in searched) / VGA_PIXELS
    columns["Detection, ms per 640x480"] = [
        f"{1000 * sum(run.seconds for run in runs) / frames:.2f}"
        for runs in zip(*(image.runs for image in searched), strict=True)
    ]
    rows = [list(columns), ["---", *["---:"] * (len(columns) - 1)]]
    rows += map(list, zip(*columns.values(), strict=True))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    options = parse_arguments()
    options.store.mkdir(parents=True, exist_ok=True)
    for task in (TASKS[name](options.data) for name in options.tasks):
        with ExitStack() as cleanup:
            trained = list(train_peers(task, options))
            if "klboost" in options.trainers:
                trained += list(train_klboost(task, trained, options.store, cleanup))
            print(table(task, trained, options.rounds))


if __name__ == "__main__":
    main()
