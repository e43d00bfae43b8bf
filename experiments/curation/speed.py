#!/usr/bin/env python3
"""Times `curate` and `isomap`, from file to file. Needs GNU time."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import choosing
import numpy as np
import patches
from running import KLBOOST, REPOSITORY, parser, print_table, read_csv
from sklearn.manifold import Isomap

KEEP = 15_000


def make_faces(path: Path, data: Path, count: int, variants: int) -> None:
    """So many variants each of as many faces as it takes, in random order."""
    random, labels = np.random.default_rng(0), read_csv(data / "faces-train" / "faces.csv")
    drawn = np.sort(random.permutation(len(labels))[: -(-count // variants)])
    made = patches.faces(data / "faces-train", [labels[face] for face in drawn], variants, 0)
    np.save(path, made[random.permutation(count)])


def make_embeddings(path: Path, count: int) -> None:
    """Synthetic: 1,000 clusters in 64 dimensions, laid into 512, with noise in all."""
    random = np.random.default_rng(0)
    centres, axes, noise = (
        random.standard_normal(shape, np.float32) for shape in [(1000, 64), (64, 512), (9973, 512)]
    )
    array = np.lib.format.open_memmap(path, "w+", np.float16, (count, 512))
    for part in np.array_split(array, 100):
        latent = random.choice(centres, len(part)) + random.normal(0, 0.6, (len(part), 64))
        part[:] = latent.astype(np.float32) @ axes + 2 * random.choice(noise, len(part))
    array.flush()


def timed(*arguments: object) -> list[str]:
    """Seconds, and peak megabytes with the mapped input."""
    command = ["time", "--format=%e %M", KLBOOST, *arguments]
    done = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True)
    seconds, kilobytes = done.stderr.split()[-2:]
    return [seconds, f"{int(kilobytes) * 1024 / 1e6:.0f}"]


def nearest_kept_quality(array: Path, verdicts: Path) -> str:
    """How the named neighbours of 1,000 dropped samples compare with the truly nearest kept."""
    rows, samples = read_csv(verdicts), np.load(array, mmap_mode="r")
    is_kept = np.array([row["verdict"] == "keep" for row in rows])
    probes = np.flatnonzero(~is_kept)[:1000]
    chosen = samples[np.concatenate([probes, np.flatnonzero(is_kept)])]
    if chosen.ndim == 3:
        values = choosing.equalised(chosen) * (255 / chosen[0].size)
    else:
        values = chosen / np.linalg.norm(chosen.astype(np.float32), axis=1, keepdims=True)
    squares = choosing.squared_distances(values[: len(probes)], values[len(probes) :]).min(axis=1)
    least = np.sqrt(squares) if chosen.ndim == 3 else squares / 2
    ratios = np.array([float(rows[probe]["distance"]) for probe in probes]) / least
    return f"{np.mean(ratios < 1.0001):.0%} exact, {ratios.mean() - 1:.1%} farther on average"


def curate(array: Path, *options: str) -> list[str]:
    verdicts = array.with_suffix(".csv")
    cost = timed("curate", array, "--keep", KEEP, "-o", verdicts, *options)
    return [array.stem, *cost, nearest_kept_quality(array, verdicts)]


def embed(array: Path) -> Iterator[list[str]]:
    for landmarks in ("all", "256"):
        options = ["--dimensions", "3", "--landmarks", landmarks, "-o", array.with_suffix(".csv")]
        yield [f"--landmarks {landmarks}", *timed("isomap", array, *options)]
    rows, start = np.load(array).reshape(-1, patches.SIDE**2).astype(np.float32), time.monotonic()
    Isomap(n_neighbors=6, n_components=3, n_jobs=-1).fit_transform(rows)
    yield ["scikit-learn", f"{time.monotonic() - start:.2f}", ""]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("job", choices=["faces", "embeddings", "isomap"])
    options.add_argument("sizes", type=int, nargs="+", help="numbers of samples")
    options.add_argument(
        "--cache", type=Path, default=REPOSITORY / "target" / "curation", help="for the inputs"
    )
    arguments = options.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)

    def array(count: int) -> Path:
        path = Path(arguments.cache, f"{arguments.job}-{count}.npy")
        if not path.exists():
            draft = path.with_name("draft.npy")
            if arguments.job == "embeddings":
                make_embeddings(draft, count)
            else:
                # Variants of one face would tear the graph apart, which slows scikit-learn down.
                make_faces(draft, arguments.data, count, 34 if arguments.job == "faces" else 1)
            draft.rename(path)
        return path

    arrays = map(array, arguments.sizes)
    if arguments.job == "isomap":
        print_table(["ISOMAP", "Seconds", "MB"], (row for own in arrays for row in embed(own)))
    else:
        metric = ["--metric", "cosine"] if arguments.job == "embeddings" else []
        print_table(
            ["Input", "Seconds", "MB", "Nearest kept"], (curate(a, *metric) for a in arrays)
        )


if __name__ == "__main__":
    main()
