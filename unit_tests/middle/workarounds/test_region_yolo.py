"""RegionYolo's softmax on scores that are far apart."""

import tempfile
import unittest

from mo import read_model
from mo.ir.dims import unknown
from mo.ir.types import f32
from mo.middle.legalize import legalize
from mo.middle.workarounds.region_yolo import bound_region_scores
from mo.ops.builder import Builder
from mo.ops.detection import RegionYolo
from mo.progress import Progress
from mo.target import Target
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import assert_same, floats, run_model
from unit_tests.utils.workarounds import recording_workarounds, regression_test_of

X = floats(2, 16, 13, 13, low=-80, high=80)


def region(shape, do_softmax=True):
    b = Builder()
    y = b(RegionYolo(b.parameter("x", f32, shape), 4, 3, 2, do_softmax, (0, 1)))
    b.result(y)
    model = as_model(b)
    model._legalized = legalize(b.graph, Target(), [], Progress())
    return model, y.producer


class RegionScoresTest(unittest.TestCase):
    @regression_test_of(bound_region_scores)
    def test_scores_that_are_far_apart(self):
        for shape in X.shape, (unknown(), 16, unknown(), unknown()):
            model, op = region(shape)
            assert_same(run_model(model, {"x": X})[0], op.evaluate(X))

    def test_is_not_applied_twice_or_to_sigmoids(self):
        with tempfile.TemporaryDirectory() as folder:
            model, op = region((1, 16, 2, 3))
            path = model.save(f"{folder}/model")
            with recording_workarounds() as fired:
                reshaped = read_model(path).reshape({"x": X.shape})
                region(X.shape, do_softmax=False)
            assert_same(run_model(reshaped, {"x": X})[0], op.evaluate(X))
        self.assertNotIn(bound_region_scores.name, fired)
