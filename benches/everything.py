#!/usr/bin/env python3
"""Times every command and binding, start-up included, beside its peer. See README.md."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cases import inputs
from driver.lineup import find_weights

RELEASE = inputs.ROOT / "target/release"
# A command is run again, and its fastest run counts, until it has had this long.
SECONDS_A_COMMAND = 1.5
DETECT_IN_PYTHON = "import sys, klboost; print(klboost.detect(sys.argv[1]))"

Command = Sequence[object]


@dataclass(frozen=True)
class Case:
    job: str
    input: str
    command: Command
    peer: tuple[str, Command] | None = None
    stdin: Path = Path(os.devnull)


def klboost(*arguments: object) -> Command:
    return [RELEASE / "klboost", *arguments]


def peer(name: str, *arguments: object) -> tuple[str, Command] | None:
    """Nothing if the peer's weights are missing."""
    return None if None in arguments else (name, [sys.executable, "-m", "cases.peers", *arguments])


def detecting(scratch: Path, yunet: Path | None) -> Iterator[Case]:
    large = inputs.large_photo(scratch / "large.jpg")
    for size, photo, reduction in [("512x512", inputs.SAMPLE, 1), ("12 MP", large, 4)]:
        search = ("OpenCV and YuNet_s", "detect", yunet, photo, reduction)
        yield Case("`detect`", size, klboost("detect", photo), peer(*search))
        draw = klboost("detect", photo, "--draw", scratch / "drawn")
        yield Case("`detect --draw`", size, draw, peer(*search, scratch / "drawn.jpg"))
        yield Case("Python", size, [sys.executable, "-c", DETECT_IN_PYTHON, photo], peer(*search))
        pixels = inputs.rgba(scratch / "pixels", photo)
        yield Case("Node", f"{size}, RGBA", ["node", "cases/node.mjs", pixels])
    for frames in (10, 300):
        track, clip = klboost("detect", "-", "--track"), inputs.video(scratch / "y4m", frames)
        yield Case("`detect -`", f"{frames} frames", track, peer("YuNet_s", "video", yunet), clip)


def training(scratch: Path, _: Path | None) -> Iterator[Case]:
    signs, model = scratch / "signs", scratch / "sign.klb"
    subprocess.run([RELEASE / "examples/signs", signs], stdout=subprocess.DEVNULL, check=True)
    yield Case("`train`", "72 signs", klboost("train", signs, "--class", "warning", "-o", model))


def measuring(scratch: Path, _: Path | None) -> Iterator[Case]:
    report = ["--report", scratch / "report.html"]
    for images in (10, 1000):
        labels = inputs.face_labels(scratch / f"labels-{images}", images)
        yield Case("`eval --report`", f"{images:,} photos", klboost("eval", labels, *report))
    yield Case("`inspect --report`", "the face model", klboost("inspect", *report))


def curating(scratch: Path, _: Path | None) -> Iterator[Case]:
    array, output = scratch / "rows.npy", ["-o", scratch / "output.csv"]
    for rows in (1000, 10_000):
        embed = klboost("isomap", inputs.manifold(array, rows), "--dimensions", 3, *output)
        yield Case("`isomap`", f"{rows:,} x 400", embed, peer("scikit-learn", "isomap", array))
    for rows in (1000, 100_000):
        thin = klboost("curate", inputs.manifold(array, rows), "--keep", "10%", *output)
        yield Case("`curate`", f"{rows:,} x 400", thin)


def fitting(scratch: Path, _: Path | None) -> Iterator[Case]:
    table, ours, theirs = scratch / "table.csv", scratch / "table.klb", scratch / "table.txt"
    for rows in (1000, 200_000):
        inputs.table(table, rows, seed=0)
        size, fit = f"{rows:,} x {inputs.TABLE_COLUMNS}", klboost("fit", table, "-o", ours)
        yield Case("`fit`", size, fit, peer("LightGBM", "fit", table, theirs))
        predict = klboost("predict", ours, table)
        yield Case("`predict`", size, predict, peer("LightGBM", "predict", theirs, table))


def seconds(command: Command, stdin: Path) -> float:
    times: list[float] = []
    while sum(times) < SECONDS_A_COMMAND:
        with stdin.open("rb") as source:
            start = time.perf_counter()
            done = subprocess.run(
                list(map(str, command)),
                stdin=source,
                capture_output=True,
                cwd=inputs.ROOT / "benches",
            )
            times.append(time.perf_counter() - start)
        if done.returncode != 0:
            sys.exit(done.stderr.decode())
    return min(times)


def main() -> None:
    groups = {own.__name__: own for own in (detecting, training, measuring, curating, fitting)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--weights", nargs="+", type=Path, default=[], help="where YuNet_s is")
    options = parser.parse_args()
    yunet = find_weights("yunet", [path.resolve() for path in options.weights])

    print("| Job | Input | Seconds | Peer | Its seconds |\n|---|---|--:|---|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in (case for name in options.only for case in groups[name](Path(scratch), yunet)):
            cells = [case.job, case.input, f"{seconds(case.command, case.stdin):.3g}", "", ""]
            if case.peer:
                cells[3:] = case.peer[0], f"{seconds(case.peer[1], case.stdin):.3g}"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
