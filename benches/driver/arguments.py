"""The command line of `run.py`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from .lineup import WEIGHT_FILES
from .yunet import REDUCED_DECODING


def parse_arguments() -> Namespace:
    parser = ArgumentParser(description="Times klboost beside other face detectors.")
    modes = parser.add_subparsers(dest="mode", required=True)

    compare = modes.add_parser("compare", help="every detector; decoding is not timed")
    _add_shared_options(compare, peers=list(WEIGHT_FILES))
    compare.set_defaults(min_sizes=["default"], scales=[1.0])

    sweep = modes.add_parser("sweep", help="several settings, and a plot of recall against time")
    _add_shared_options(sweep, peers=list(WEIGHT_FILES), needs_truth=True)
    sweep.add_argument("--plot", type=Path, required=True, metavar="SVG", help="where to draw it")
    sweep.add_argument(
        "--min-sizes",
        nargs="+",
        default=["default", "16", "32", "48", "64"],
        metavar="SIZE",
        help="klboost's least box widths: pixels, a percentage or 'default' (%(default)s)",
    )
    sweep.add_argument(
        "--scales",
        nargs="+",
        type=scale,
        default=[1, 0.7, 0.5, 0.35, 0.25],
        metavar="SCALE",
        help="the factors by which YuNet's images are resized (%(default)s)",
    )

    photos = modes.add_parser("photos", help="large JPEGs; decoding is timed")
    _add_shared_options(photos, peers=["yunet"])
    photos.add_argument(
        "--reductions",
        nargs="+",
        type=int,
        choices=list(REDUCED_DECODING),
        default=[4, 8],
        help="how many times smaller OpenCV decodes for YuNet (%(default)s)",
    )
    return parser.parse_args()


def _add_shared_options(mode: ArgumentParser, peers: list[str], needs_truth: bool = False) -> None:
    add = mode.add_argument
    add("folder", type=existing, help="searched for images, subfolders too")
    add(
        "--weights",
        nargs="+",
        type=existing,
        default=[],
        metavar="PATH",
        help="the peers' weight files, or folders in which to look for them",
    )
    add("--peers", nargs="*", choices=peers, default=peers, help="which to run (all)")
    add("--model", type=existing, help="a klboost model (the embedded one)")
    add(
        "--instruction-sets",
        nargs="+",
        metavar="SET",
        help="portable, avx2 or avx512-vnni (in a sweep the fastest, otherwise all available)",
    )
    add("--truth", type=existing, required=needs_truth, metavar="CSV", help="the faces' boxes")
    add(
        "--false-alarms",
        nargs="+",
        type=count,
        default=[18, 85],
        metavar="N",
        help="where to read recall off, counted over all the images (%(default)s)",
    )
    add("--rounds", type=positive, default=5, metavar="N", help="runs of each image (%(default)s)")
    add("--limit", type=positive, metavar="N", help="use only the first N images")


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise ArgumentTypeError(f"{text} does not exist")
    return Path(text)


def count(text: str, least: int = 0) -> int:
    if int(text) < least:
        raise ArgumentTypeError(f"{text} is less than {least}")
    return int(text)


def positive(text: str) -> int:
    return count(text, least=1)


def scale(text: str) -> float:
    if not 0 < float(text) <= 8:
        raise ArgumentTypeError("a scale is above 0 and at most 8")
    return float(text)
