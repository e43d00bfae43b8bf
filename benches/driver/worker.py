"""The driver's end of the Rust worker. `worker/src/protocol.rs` describes the messages."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np

from .contender import Run
from .samples import ImageError, Pixels, Sample

CRATE = Path(__file__).resolve().parents[1] / "worker"


class WorkerError(Exception):
    """The worker could not be built, or has stopped. It gives its reason on stderr."""


def build_worker() -> Path:
    """Builds the worker as a release is built, and says where Cargo has put it."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    # With the whole workspace's features, it reuses what the tests have built.
    command += ["--workspace", "--bin", "klboost-bench-worker"]
    build = subprocess.run(command, cwd=CRATE, stdout=subprocess.PIPE, check=False)
    if build.returncode != 0:
        raise WorkerError("Cargo cannot build the worker")
    messages = map(json.loads, build.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def available_instruction_sets(executable: Path) -> list[str]:
    """Those that klboost can use on this processor, the fastest first."""
    return subprocess.check_output([executable, "instruction-sets"], text=True).split()[::-1]


class Worker:
    """A process that runs one detector."""

    def __init__(self, executable: Path, *arguments: str | Path) -> None:
        self._detector = arguments[0]
        self._process = subprocess.Popen(
            [executable, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def detect(self, grey: Pixels) -> Run:
        height, width = grey.shape
        return self._ask(f"pixels {width} {height}", grey.tobytes())

    def decode_and_detect(self, sample: Sample) -> Run:
        path = os.fsencode(sample.path)
        return self._ask(f"file {len(path)}", path)

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, header: str, payload: bytes) -> Run:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        # A worker that has stopped gives no reply either, which is reported below.
        with suppress(BrokenPipeError):
            requests.write(f"{header}\n".encode() + payload)
            requests.flush()
        status, _, content = replies.readline().decode().strip().partition(" ")
        if status == "error":
            raise ImageError(f"{self._detector}: {content}")
        if status != "ok":
            raise WorkerError(f"the {self._detector} worker has stopped")
        seconds, decoding_seconds, *faces = map(float, content.split())
        return Run(np.reshape(faces, (-1, 5)), seconds, decoding_seconds)
