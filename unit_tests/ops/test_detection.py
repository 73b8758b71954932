"""RegionYolo's shapes and values, beside OpenVINO's."""

import itertools
import unittest

from mo.errors import ShapeError
from mo.ir.dims import unknown
from mo.ir.types import f32
from mo.ops.builder import Builder
from mo.ops.detection import RegionYolo
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import assert_same, assert_shapes_inferred, floats, run_model


class RegionYoloTest(unittest.TestCase):
    def test_evaluates_as_openvino_does(self):
        kinds = {"num": 3, "do_softmax": True}, {"num": 9, "do_softmax": False, "mask": (3, 4, 5)}
        sizes = (4, 1, (1, 1, 1)), (4, 20, (2, 5, 7)), (5, 3, (3, 13, 13))
        for kind, (coords, classes, (batch, *grid)), dynamic, high in itertools.product(kinds, sizes, (0, 1), (4, 30)):
            with self.subTest(kind=kind, classes=classes, dynamic=dynamic, high=high):
                x = floats(batch, 3 * (coords + 1 + classes), *grid, low=-high, high=high)
                b = Builder()
                shape = (unknown(), x.shape[1], unknown(), unknown()) if dynamic else x.shape
                y = b(RegionYolo(b.parameter("x", f32, shape), coords, classes, **kind))
                b.result(y)
                results = run_model(model := as_model(b), {"x": x})
                assert_same(results[0], y.producer.evaluate(x))
                assert_shapes_inferred(model, results)

    def test_refuses_other_channels(self):
        b = Builder()
        with self.assertRaisesRegex(ShapeError, "must have 21 channels"):
            b(RegionYolo(b.parameter("x", f32, (1, 22, 2, 2)), 4, 2, 3, True))
