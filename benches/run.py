#!/usr/bin/env python3
"""Times klboost beside other face detectors on a folder of images. See README.md."""

import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from driver import plot, table
from driver.arguments import parse_arguments
from driver.contender import Contender
from driver.lineup import WEIGHT_FILES, Lineup, find_weights
from driver.results import summarise
from driver.samples import find_images
from driver.timing import stay_on_one_core, time_all
from driver.truth import Truth, TruthError, read_truth
from driver.worker import WorkerError, available_instruction_sets, build_worker


def benchmark(options: Namespace) -> None:
    truth = read_truth(options.truth) if options.truth else None
    paths = choose_images(options.folder, truth)[: options.limit]
    worker = build_worker()
    stay_on_one_core()
    with ExitStack() as cleanup:
        contenders = choose_contenders(options, worker, cleanup)
        timed = time_all(contenders, paths, options.rounds)
    if not timed:
        sys.exit(f"none of the images in {options.folder} could be used")

    per_photo = options.mode == "photos"
    results = summarise(contenders, timed, truth, options.false_alarms, per_photo=per_photo)
    print(table.markdown(results, options.rounds))
    if options.mode == "sweep":
        plot.draw(results, options.plot)


def choose_images(folder: Path, truth: Truth | None) -> list[Path]:
    paths = find_images(folder)
    chosen = [path for path in paths if truth is None or path.resolve() in truth.images]
    if len(chosen) < len(paths):
        unnamed = len(paths) - len(chosen)
        print(f"left out {unnamed} images that the truth file does not name", file=sys.stderr)
    return chosen or sys.exit(f"no images to run on in {folder}")


def choose_contenders(options: Namespace, worker: Path, cleanup: ExitStack) -> list[Contender]:
    weights = {}
    for peer in options.peers:
        if path := find_weights(peer, options.weights):
            weights[peer] = path
        else:
            print(f"skipped {peer}: --weights has no {WEIGHT_FILES[peer]}", file=sys.stderr)

    available = available_instruction_sets(worker)
    by_default = available[:1] if options.mode == "sweep" else available
    lineup = Lineup(worker, options.model, options.instruction_sets or by_default, weights, cleanup)
    if options.mode == "photos":
        return lineup.on_files(options.reductions)
    return lineup.on_pixels(options.min_sizes, options.scales)


if __name__ == "__main__":
    try:
        benchmark(parse_arguments())
    except (OSError, TruthError, WorkerError) as error:
        sys.exit(str(error))
