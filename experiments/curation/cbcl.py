#!/usr/bin/env python3
"""The ISOMAP paper's figures 4 to 6: classifiers of subsets of the CBCL faces, on its test set."""

import tarfile
from collections import defaultdict
from pathlib import Path

import choosing
import cv2
import numpy as np
from learning import Learner, area_under_roc, found
from patches import Patches
from running import parser, print_table, spread


def read_cbcl(archive: Path) -> dict[str, Patches]:
    """By folder, such as `train/face`."""
    folders = defaultdict(list)
    with tarfile.open(archive, "r|xz") as tar:
        for member in tar:
            if member.name.endswith(".png") and (file := tar.extractfile(member)):
                patch = cv2.imdecode(np.frombuffer(file.read(), np.uint8), cv2.IMREAD_GRAYSCALE)
                folders["/".join(member.name.split("/")[1:3])].append(patch)
    return {name: np.array(patches, np.uint8) for name, patches in folders.items()}


def subsets(faces: Patches, seed: int) -> dict[str, choosing.Indices]:
    rows, count = choosing.equalised(faces), len(faces)
    geodesic = choosing.by_geodesics(faces, seed)
    rivals = {
        "random": np.random.default_rng(seed).permutation(count),
        "Euclidean": choosing.by_straight_distance(rows, count),
        "k-center": choosing.by_k_center(rows, count, seed),
    }
    chosen = {"all": np.arange(count)}
    chosen |= {f"geodesic {share}%": geodesic[: count * share // 100] for share in (90, 80, 70)}
    outliers = choosing.cut_off(rows)
    chosen[f"geodesic 90% less {len(outliers)} outliers"] = np.setdiff1d(
        chosen["geodesic 90%"], outliers
    )
    chosen[f"geodesic 90% with {len(outliers)} outliers"] = np.union1d(
        chosen["geodesic 90%"], outliers
    )
    for name, ranking in rivals.items():
        chosen |= {f"{name} {share}%": ranking[: count * share // 100] for share in (90, 70)}
    return chosen


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seeds", type=int, default=4, help="trainings of each subset")
    options.add_argument("--stumps", type=int, default=20, help="features for AdaBoost")
    options.add_argument("--features", type=int, default=2, help="features for KLBoosting")
    arguments = options.parse_args()

    cbcl = read_cbcl(arguments.data / "cbcl.tar.xz")
    faces, others = cbcl["train/face"], cbcl["train/non-face"]
    learner = Learner(others, len(others), [cbcl["test/face"], cbcl["test/non-face"]])
    methods = {"adaboost": arguments.stumps, "klboost": arguments.features}
    results = defaultdict(list)
    for seed in range(arguments.seeds):
        for name, chosen in subsets(faces, seed).items():
            figures = []
            for method, features in methods.items():
                hits, misses = learner.scores(method, [features], faces[np.sort(chosen)], seed)
                figures += [area_under_roc(hits, misses), found(hits, misses, 0.1)]
            results[name].append(figures)

    columns = [
        f"{method}: {figure}" for method in methods for figure in ("ROC area", "found at 10%")
    ]
    rows = ([name, *map(spread, list(zip(*runs, strict=True)))] for name, runs in results.items())
    print_table(["Faces", *columns], rows)


if __name__ == "__main__":
    main()
