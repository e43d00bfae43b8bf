import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PHOTO

import klboost


def test_a_trained_model_finds_its_objects(rings: Path, tmp_path: Path) -> None:
    shares = list[float]()
    training = klboost.train(
        rings,
        output=tmp_path / "ring.klb",
        class_name="ring",
        time_limit=8,
        progress=lambda _, done: shares.append(done),
    )
    assert training.detector.class_name == "ring" and training.held_back.objects > 0
    assert shares[0] < shares[-1] <= 1
    assert klboost.evaluate(rings, tmp_path / "ring.klb").average_precision > 0.5


def test_evaluation_counts_objects_and_warns_of_bad_images(tmp_path: Path) -> None:
    rows = [f"{PHOTO},178,62,92,116", f"{PHOTO},400,400,50,50", "absent.jpg,1,1,30,30"]
    (tmp_path / "faces.csv").write_text("\n".join(["image,x,y,width,height", *rows]))
    with pytest.warns(UserWarning, match="absent.jpg") as warnings:
        measured = klboost.evaluate(tmp_path / "faces.csv", report=tmp_path / "faces.html")
    assert "50x50 at 400,400" in (tmp_path / "faces.html").read_text()
    assert warnings[0].filename == __file__
    assert (measured.objects, measured.recall, measured.failures) == (2, 0.5, 1)
    assert measured.curve[0] == (klboost.detect(PHOTO)[0].score, 1, 0)


def test_unusable_inputs_raise_ordinary_exceptions(rings: Path, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        klboost.evaluate(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="rotation"):
        klboost.train(rings, output=tmp_path / "ring.klb", rotation=400)
    with pytest.raises(ValueError, match="adaboost"):
        klboost.train(rings, output=tmp_path / "ring.klb", method="haar")
    with pytest.raises(ValueError):
        klboost.train(output=tmp_path / "ring.klb")


def test_ctrl_c_stops_training(rings: Path, tmp_path: Path) -> None:
    script = (
        "import klboost, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "klboost.train(sys.argv[1], output='ring.klb', progress=print)"
    )
    words: list[str | Path] = [sys.executable, "-u", "-c", script, rings]
    pipe = subprocess.PIPE
    with subprocess.Popen(words, cwd=tmp_path, stdout=pipe, stderr=pipe, text=True) as child:
        assert child.stdout and child.stdout.readline()
        child.send_signal(signal.SIGINT)
        complaint = child.communicate(timeout=60)[1]
    assert complaint.endswith("KeyboardInterrupt\n") and "panic" not in complaint
    assert not (tmp_path / "ring.klb").exists()
