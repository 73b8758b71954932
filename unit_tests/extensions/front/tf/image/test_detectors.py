import numpy as np

from unit_tests.utils import detectors
from unit_tests.utils.dialects import both_dialects, frames
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, ints


def photos(*shape):
    return ints(*shape, 3, low=0, high=256, dtype=np.uint8)


class DetectorTest(OracleTest):
    def check_detector(self, detector):
        blank = np.full((1, 20, 20, 3), 128, np.uint8)  # nothing is detected in it
        also = [[blank], [photos(1, 12, 40)], [np.concatenate([blank, photos(1, 20, 20), blank])], [photos(2, 9, 8)]]
        shapes, modes = [[None, None, None, 3]], (STATIC, DYNAMIC)
        self.check(detector, photos(1, 20, 27), dynamic=shapes, also=also, modes=modes, tolerance=1e-4)

    @both_dialects
    def test_single_shot(self):
        self.check_detector(detectors.single_shot)

    def test_two_stage(self):
        with frames():
            self.check_detector(detectors.two_stage)
