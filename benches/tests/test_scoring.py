import unittest
from collections.abc import Sequence

import numpy as np

from driver.scoring import recalls
from driver.truth import Labels

Rows = Sequence[Sequence[float]]

FACES = [(100 * index, 0, 40, 40) for index in range(4)]
NO_FACE = (0, 500, 40, 40)


def score(found: Rows, false_alarms: list[int], ignored: Rows = ()) -> list[float]:
    labels = Labels(np.array(FACES, float), np.reshape(ignored, (-1, 4)))
    return recalls([(labels, np.reshape(found, (-1, 5)))], 0.5, false_alarms)


class ScoringTest(unittest.TestCase):
    def test_nothing_found(self) -> None:
        self.assertEqual(score([], [0, 5]), [0, 0])

    def test_each_allowed_alarm_lowers_the_threshold(self) -> None:
        found = [(*FACES[0], 9), (*NO_FACE, 8), (*FACES[1], 7), (*NO_FACE, 6), (*FACES[2], 5)]
        self.assertEqual(score(found[::-1], [0, 1, 2, 3]), [25, 50, 75, 75])

    def test_a_second_hit_is_a_false_alarm(self) -> None:
        found = [(*FACES[0], 9), (*FACES[0], 8), (*FACES[1], 7)]
        self.assertEqual(score(found, [0, 1]), [25, 50])

    def test_equal_scores_fall_together(self) -> None:
        self.assertEqual(score([(*FACES[0], 1), (*NO_FACE, 1)], [0, 1]), [0, 25])

    def test_only_a_box_mostly_inside_an_ignored_region_is_dropped(self) -> None:
        found = [(*NO_FACE, 9), (*FACES[0], 8)]
        self.assertEqual(score(found, [0], ignored=[(15, 400, 200, 200)]), [25])
        self.assertEqual(score(found, [0], ignored=[(25, 400, 200, 200)]), [0])

    def test_a_box_convention_is_forgiven_but_a_stray_box_is_not(self) -> None:
        tight = [(x + 8, y + 12, 24, 24, 1) for x, y, _, _ in FACES[:3]]
        self.assertEqual(score([*tight, (*FACES[3], 1)], [1]), [75])

    def test_an_image_without_faces_gives_false_alarms(self) -> None:
        nothing = np.empty((0, 4))
        images = [
            (Labels(np.array(FACES[:1], float), nothing), np.array([(*FACES[0], 1)], float)),
            (Labels(nothing, nothing), np.array([(*FACES[0], 2)], float)),
        ]
        self.assertEqual(recalls(images, 0.5, [0, 1]), [0, 100])
