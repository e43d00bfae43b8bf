#!/usr/bin/env python3
"""Times the Python package and the browser's beside the Rust call, at 640x480. See README.md."""

import gzip
import subprocess
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

import klboost
from driver.samples import Pixels, Sample
from driver.worker import Worker, available_instruction_sets, build_worker

ROOT = Path(__file__).resolve().parents[1]
CALLS_A_ROUND = 20


def seconds(call: Callable[[], object], clock: Callable[[], float]) -> float:
    start = clock()
    call()
    return clock() - start


def rust_and_python(worker: Worker, grey: Pixels, rounds: int) -> tuple[float, float]:
    """Each one's fastest call, in its thread's CPU time. They take turns."""
    turns = [
        (worker.detect(grey).seconds, seconds(lambda: klboost.detect(grey), time.thread_time))
        for _ in range(rounds * CALLS_A_ROUND)
    ]
    return min(rust for rust, _ in turns), min(python for _, python in turns)


def python_threads(grey: Pixels, threads: int, rounds: int) -> float:
    """The wall time for each image of a stream, in the fastest round."""
    images = [grey] * CALLS_A_ROUND * threads
    with ThreadPoolExecutor(threads) as pool:

        def search_all() -> object:
            return list(pool.map(klboost.detect, images))

        return min(seconds(search_all, time.perf_counter) for _ in range(rounds)) / len(images)


def chromium(grey: Pixels, rounds: int) -> float:
    """The fastest call on the same pixels as `ImageData`, in wall time."""
    numbers = map(str, [*grey.shape[::-1], rounds * CALLS_A_ROUND])
    rgba = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGBA).tobytes()
    return float(
        subprocess.check_output(["node", ROOT / "benches/chromium.mjs", *numbers], input=rgba)
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("photo", nargs="?", type=Path, default=ROOT / "samples/astronaut.jpg")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    grey = np.asarray(cv2.resize(Sample(options.photo).grey, (640, 480)), np.uint8)

    executable = build_worker()
    fastest = available_instruction_sets(executable)[0]
    with closing(Worker(executable, "klboost", fastest, "default")) as worker:
        rust, python = rust_and_python(worker, grey, options.rounds)
    times = {
        f"Rust ({fastest})": rust,
        "Python": python,
        "Python, a pool of 1 thread": python_threads(grey, 1, options.rounds),
        "Python, a pool of 2 threads": python_threads(grey, 2, options.rounds),
        "Chromium": chromium(grey, options.rounds),
    }
    print("| Caller | ms an image | Ratio |\n|---|--:|--:|")
    for caller, taken in times.items():
        print(f"| {caller} | {1000 * taken:.2f} | {taken / rust:.2f} |")
    for name in ("klboost.wasm", "face.klb"):
        size = len(gzip.compress((ROOT / "bindings/web/dist" / name).read_bytes()))
        print(f"\n{name}: {size / 1000:.0f} KB gzipped")


if __name__ == "__main__":
    main()
