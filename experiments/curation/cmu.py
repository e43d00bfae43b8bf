#!/usr/bin/env python3
"""The ISOMAP paper's figure 8: small cascades of a few patches chosen from many augmented faces,
on the faces and on random other windows of MIT+CMU, and of held-back training data."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path

import choosing
import numpy as np
import patches
from learning import Learner, found
from patches import Patches
from running import parser, print_table, read_csv, spread

# As in the paper: 1,200,000 patches of 100,000 faces.
VARIANTS = 12
FALSE_ALARM_RATE = 0.001


def benchmark(folder: Path) -> list[Patches]:
    labels = read_csv(folder / "truth.csv")
    windows = [
        patches.windows(folder / name, 1000, seed, [face for face in own if face["x"]])
        for seed, (name, own) in enumerate(groupby(labels, lambda face: face["image"]))
    ]
    faces = patches.faces(folder, [face for face in labels if face["x"]], 1, None)
    return [faces, np.concatenate(windows)]


def backgrounds(paths: list[Path]) -> Patches:
    return np.concatenate([patches.windows(path, 200, seed) for seed, path in enumerate(paths)])


def subsets(pool: Patches, count: int, seed: int, rivals: bool) -> dict[str, choosing.Indices]:
    chosen = {
        "random": np.random.default_rng(seed).permutation(len(pool))[:count],
        "geodesic": choosing.by_geodesics(pool, seed)[:count],
    }
    if rivals:
        rows = choosing.equalised(pool)
        chosen["Euclidean"] = choosing.by_straight_distance(rows, count)[:count]
        chosen["k-center"] = choosing.by_k_center(rows, count, seed)
    return chosen


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=3, help="pools, each chosen from every way")
    options.add_argument("--pool", type=int, default=30_000, help="the paper has 1200000")
    options.add_argument("--keep", type=int, default=1000, help="the paper has 15000")
    options.add_argument("--stumps", type=int, nargs="+", default=[10, 30], help="a stage")
    options.add_argument("--features", type=int, nargs="+", default=[2, 3], help="a stage")
    options.add_argument("--no-rivals", action="store_true", help="they are slow on a large pool")
    arguments = options.parse_args()

    folder = arguments.data / "faces-train"
    labels = read_csv(folder / "faces.csv")
    held_sheets = set(sorted({face["image"] for face in labels})[::10])
    training = [face for face in labels if face["image"] not in held_sheets]
    held_faces = patches.faces(folder, [f for f in labels if f["image"] in held_sheets], 1, None)
    photos = sorted((arguments.data / "backgrounds").glob("*.jpg"))
    tests = [*benchmark(arguments.data / "cmu-mit"), held_faces, backgrounds(photos[::10])]
    learner = Learner(backgrounds(photos[1::10]), max(2000, arguments.keep), tests)
    print("Faces and other windows of MIT+CMU, then held back:", *map(len, tests))

    methods = {"adaboost": arguments.stumps, "klboost": arguments.features}
    results = defaultdict(list)
    for seed in range(arguments.seeds):
        drawn = np.random.default_rng(seed).permutation(len(training))[: arguments.pool // VARIANTS]
        variants = -(-arguments.pool // len(drawn))
        pool = patches.faces(folder, [training[face] for face in np.sort(drawn)], variants, seed)
        for name, chosen in subsets(pool, arguments.keep, seed, not arguments.no_rivals).items():
            figures = []
            for method, stages in methods.items():
                scores = learner.scores(method, stages, pool[chosen], seed)
                figures += [found(scores[at], scores[at + 1], FALSE_ALARM_RATE) for at in (0, 2)]
            results[name].append(figures)

    columns = [f"{method}: {test}" for method in methods for test in ("MIT+CMU", "held back")]
    rows = ([name, *map(spread, list(zip(*runs, strict=True)))] for name, runs in results.items())
    print_table(["Choice", *columns], rows)


if __name__ == "__main__":
    main()
