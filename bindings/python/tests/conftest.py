"""Files that several tests use. The tests run on the installed package."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Command = Callable[..., str]
Pixels = NDArray[np.uint8]

ROOT = Path(__file__).parents[3]
PHOTO = ROOT / "samples/astronaut.jpg"
FACE_MODEL = ROOT / "crates/klboost/models/face.klb"


@pytest.fixture
def command(tmp_path: Path) -> Command:
    """Runs the command that the wheel installs, and gives its output."""
    script = Path(sys.executable).with_name("klboost")
    return lambda *words: subprocess.check_output([script, *words], cwd=tmp_path, text=True)


@pytest.fixture
def rgb() -> Pixels:
    return np.array(Image.open(PHOTO))


@pytest.fixture(scope="session")
def rings(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The labels of 30 noisy pictures with a ring each."""
    folder, random = tmp_path_factory.mktemp("rings"), np.random.default_rng(1)
    rows = ["image,x,y,width,height"]
    for number in range(30):
        picture = Image.fromarray(random.integers(0, 120, (16, 16), np.uint8)).resize((128, 128))
        x, y, size = *map(int, random.integers(8, 80, 2)), int(random.integers(30, 40))
        ImageDraw.Draw(picture).ellipse((x, y, x + size, y + size), outline=255, width=5)
        picture.save(folder / f"{number}.png")
        rows.append(f"{number}.png,{x},{y},{size},{size}")
    (folder / "rings.csv").write_text("\n".join(rows))
    return folder / "rings.csv"
