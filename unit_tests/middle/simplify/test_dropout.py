import tensorflow as tf

from mo.convert import convert
from mo.options import Options
from unit_tests.utils.oracle import OracleTest, build_graph, floats


def noise(x, shape=None):
    return tf.random.uniform(tf.shape(x) if shape is None else shape, tf.constant(0, x.dtype), 1, x.dtype)


def kinds(function, optimize=True):
    graph, outputs = build_graph(function, [floats(3, 4)], [[None, 4]])
    model = convert(Options(graph.as_graph_def(), outputs=tuple(outputs), optimize=optimize))
    return {op.type_name for op in model._legalized if op.inputs} - {"Result"}


FORMULAS = [
    lambda x: x / 1.0 * tf.floor(1.0 + noise(x)),
    lambda x: x * 1.0 * tf.cast(noise(x) >= 0.0, x.dtype),
    lambda x: tf.where(noise(x) >= 0.0, x * 1.0, 0.0),
    lambda x: tf.where(noise(x) < 1.0, x / 1.0, tf.zeros_like(x)),
    lambda x: tf.nn.dropout(x, tf.compat.v1.placeholder_with_default(0.0, [])),
]


class DropoutTest(OracleTest):
    def test_keeping_everything_leaves_nothing(self):
        for i, formula in enumerate(FORMULAS):
            with self.subTest(i):
                self.check(formula, floats(3, 4))
                self.assertEqual(kinds(lambda x, formula=formula: tf.tanh(formula(x))), {"Tanh"})
                self.assertNotIn("RandomUniform", kinds(formula, optimize=False))

    def test_half_precision(self):
        self.check(FORMULAS[0], floats(100, 100, dtype="float16"))

    def test_a_larger_mask_still_broadcasts_the_data(self):
        self.check(lambda x, y: x * tf.floor(1.0 + noise(y)), floats(1, 4), floats(2, 3, 1))

    def test_a_mask_that_can_vary_stays(self):
        self.assertIn("RandomUniform", kinds(lambda x: x * tf.floor(0.999 + noise(x))))
        self.assertIn("RandomUniform", kinds(lambda x: tf.where(noise(x) > 0.0, x, 0.0)))
        self.assertIn("RandomUniform", kinds(lambda x: x * tf.floor(2.0 + noise(x))))  # the sum can round up to 3
