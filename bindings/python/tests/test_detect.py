import json
import multiprocessing
import pickle
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import FACE_MODEL, PHOTO, Command, Pixels
from PIL import Image

import klboost

everything = klboost.Detector(min_score=0).detect


def test_the_box_holds_the_face_and_is_clipped_for_slicing(rgb: Pixels) -> None:
    (face,) = klboost.detect(rgb)
    x, y, width, height = face.box
    assert x < 204 < 247 < x + width < 300 and y < 101 < 145 < y + height < 200
    assert face.landmarks["left_eye"] == pytest.approx((204, 101), abs=6)
    (cut,) = klboost.detect(rgb[75:, 195:])
    assert cut.x < 0 and cut.box[0] == 0 and cut.box[2] == round(cut.x + cut.width)


def test_a_file_gives_what_the_command_gives(command: Command) -> None:
    record = json.loads(command("detect", PHOTO, "--format=jsonl", "--min-score=0"))
    found = everything(PHOTO)
    assert found == everything(str(PHOTO)) == everything(PHOTO.read_bytes())
    for own, printed in zip(found, record["detections"], strict=True):
        assert own.score == printed["score"]
        for field in ("x", "y", "width", "height", "angle"):
            assert getattr(own, field) == pytest.approx(printed[field], abs=0.051)
        for name, point in printed["landmarks"].items():
            assert own.landmarks[name] == pytest.approx(point, abs=0.051)


def test_the_same_pixels_in_any_layout_give_the_same_result(rgb: Pixels) -> None:
    expected = everything(rgb)
    layouts: list[Any] = [
        Image.fromarray(rgb),
        Image.fromarray(rgb).convert("RGBA"),
        Image.fromarray(rgb).convert("CMYK"),
        np.asfortranarray(rgb),
        np.pad(rgb, ((3, 3), (5, 5), (0, 0)))[3:-3, 5:-5],
        rgb.repeat(2, axis=1)[:, ::2],
        rgb[::-1].copy()[::-1],
        rgb[..., ::-1].copy()[..., ::-1],
        (rgb.astype(np.uint16) * 257).astype(">u2"),
    ]
    assert [everything(layout) for layout in layouts] == [expected] * len(layouts)
    assert everything(rgb[..., ::-1], channels="bgr") == expected
    assert everything(rgb[..., ::-1].copy(), channels="bgr") == expected
    assert everything(rgb, channels="bgr") != expected


def test_grey_and_palette_pixels_give_what_their_file_gives(rgb: Pixels, tmp_path: Path) -> None:
    grey = Image.fromarray(rgb[..., 1])
    grey.save(tmp_path / "grey.png")
    for image in (rgb[..., 1], rgb[..., 1:2], grey, grey.convert("P"), grey.convert("LA")):
        assert everything(image) == everything(tmp_path / "grey.png")


def test_a_file_is_turned_upright_and_says_how(rgb: Pixels, tmp_path: Path) -> None:
    upright, exif = rgb[:400, :, 1], Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(tmp_path / "sideways.png", exif=exif)
    found = everything(tmp_path / "sideways.png")
    assert (found.image_width, found.image_height, found.orientation) == (512, 400, 6)
    assert list(found) == list(everything(upright))
    as_given = everything(Image.open(tmp_path / "sideways.png"))
    assert (as_given.image_width, as_given.orientation) == (400, 1)


def test_no_faces_give_the_same_type() -> None:
    found = klboost.detect(np.zeros((1, 1), np.uint8))
    assert not found and found == klboost.Detections((), 1, 1, 1)


def test_options_reach_the_search(rgb: Pixels) -> None:
    assert klboost.detect(rgb, min_size="10%", max_size=150, threads=2)
    assert not klboost.detect(rgb, min_size="30%") and not klboost.detect(rgb, max_size=50)
    assert abs(klboost.detect(rgb[::-1, ::-1], quarter_turns=True)[0].angle) > 160


@pytest.mark.parametrize(
    ("image", "options", "error", "message"),
    [
        ("absent.jpg", {}, FileNotFoundError, "absent.jpg"),
        (__file__, {}, ValueError, "not a JPEG"),
        (PHOTO.read_bytes()[:20000], {}, ValueError, "cut"),
        (b"", {}, ValueError, "empty"),
        (None, {}, TypeError, "cv2.imread"),
        (np.zeros((9, 9)), {}, TypeError, "float64"),
        (np.zeros((0, 9), np.uint8), {}, ValueError, "no pixels"),
        (np.zeros((3, 9, 9), np.uint8), {}, ValueError, "9 channels"),
        (np.zeros((2, 9, 9, 3), np.uint8), {}, ValueError, "rows, columns"),
        (PHOTO, {"channels": "hsv"}, ValueError, "hsv"),
        (PHOTO, {"min_size": (30, 30)}, ValueError, "a size is"),
        (PHOTO, {"min_score": 50}, ValueError, "probability"),
        (PHOTO, {"threads": -1}, ValueError, "threads"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_calls_raise_ordinary_exceptions(
    image: Any, options: dict[str, Any], error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        klboost.detect(image, **options)


def test_a_pickle_holds_the_model_and_the_options(rgb: Pixels, tmp_path: Path) -> None:
    model = tmp_path / "copy.klb"
    model.write_bytes(FACE_MODEL.read_bytes())
    detector = klboost.Detector(model, min_score=0, min_size="8%")
    model.unlink()
    copy, found = pickle.loads(pickle.dumps((detector, detector.detect(rgb))))
    assert copy.detect(rgb) == found == klboost.detect(rgb, min_score=0, min_size="8%")
    with pytest.raises(ValueError, match="damaged"):
        klboost.Detector(FACE_MODEL.read_bytes()[:999])


def test_other_threads_run_during_a_search(rgb: Pixels) -> None:
    large, finished = np.tile(rgb, (4, 4, 1)), list[object]()
    everything(rgb)
    usual_interval = sys.getswitchinterval()
    # Now this thread can go on only when the other gives up the GIL of its own accord.
    sys.setswitchinterval(60)
    try:
        searcher = threading.Thread(target=lambda: finished.append(everything(large)))
        searcher.start()
        assert not finished
        searcher.join()
    finally:
        sys.setswitchinterval(usual_interval)
    assert finished


def test_forked_children_can_use_threads_again(rgb: Pixels, rings: Path) -> None:
    detector = klboost.Detector(threads=2)
    expected = detector.detect(rgb), klboost.evaluate(rings, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(detector.detect, [rgb])
        measured = pool.apply_async(klboost.evaluate, [rings], {"threads": 2})
        assert (found.get(60), measured.get(60)) == expected
