import tempfile

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import STATIC, floats, ints, run_model
from unit_tests.utils.reshaping import ReshapeTest


class EmptyConstantTest(ReshapeTest):
    def test_a_saved_model_that_has_no_other_constant(self):
        x, nothing = floats(1, 2), floats(1, 0, 2)
        for function in tf.divide, tf.multiply, tf.add, tf.subtract:
            with self.subTest(function.__name__), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                model, _ = self.converted(lambda x, f=function: f(x, nothing), [x])
                self.assertEqual(run_model(model.save(f"{folder}/model"), {"x0:0": x})[0].shape, (1, 0, 2))

    def test_every_elementwise_op(self):
        def combine(x, n):
            nothing, no_integers = floats(1, 0, 2), ints(0, 1)
            functions = [tf.divide, tf.multiply, tf.add, tf.subtract, tf.pow, tf.maximum, tf.less, tf.math.floormod]
            return (
                [f(*pair) for f in functions for pair in ((x, nothing), (nothing, x))],
                [n // no_integers, n % no_integers, tf.bitwise.bitwise_and(n, no_integers)],
                [tf.where(nothing > 0, x, 1.0), tf.where(x > 0, nothing, x), tf.logical_or(x > 0, nothing > 0)],
            )

        self.check(combine, floats(1, 2), ints(2), dynamic=[[None, 2], [None]])

    def test_an_operand_that_openvino_folds_to_an_empty_constant(self):
        def divide(x, y):
            return x / (tf.ones_like(y) * 2)

        self.check(divide, floats(1, 2), floats(1, 0, 2), modes=[STATIC])
        self.check_reshape(divide, [floats(1, 2), floats(1, 0, 2)], [floats(1, 2), floats(1, 3, 2)])
        self.check_reshape(
            divide, [floats(1, 2), np.ones((1, 3, 2), "f")], [floats(1, 2), floats(1, 0, 2)], by_openvino=False
        )
