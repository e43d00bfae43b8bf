import io
import unittest
from contextlib import redirect_stderr
from pathlib import Path

import numpy as np

from driver.contender import Contender, Run
from driver.timing import time_all

PHOTO = Path(__file__).resolve().parents[2] / "samples" / "astronaut.jpg"


class TimingTest(unittest.TestCase):
    def setUp(self) -> None:
        self.turns: list[str] = []
        self.notes = self.enterContext(redirect_stderr(io.StringIO()))

    def contender(self, name: str, seconds: list[float]) -> Contender:
        def run(_: object) -> Run:
            self.turns.append(name)
            return Run(np.empty((0, 5)), seconds.pop(0))

        return Contender(name, "", run)

    def test_contenders_take_turns_and_the_best_run_after_the_warm_up_counts(self) -> None:
        contenders = [self.contender("a", [1, 5, 3, 4]), self.contender("b", [1, 6, 8, 7])]
        (timed,) = time_all(contenders, [PHOTO], rounds=3)
        self.assertEqual([run.seconds for run in timed.runs], [3, 6])
        self.assertEqual("".join(self.turns), "abababab")

    def test_an_unreadable_image_is_named_once_and_left_out(self) -> None:
        timed = time_all([self.contender("a", [1, 1, 1])], [Path(__file__), PHOTO], rounds=2)
        self.assertEqual([image.path for image in timed], [PHOTO])
        self.assertEqual(self.notes.getvalue().count(f"left out {__file__}"), 1)
