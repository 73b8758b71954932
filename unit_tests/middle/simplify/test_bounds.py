import numpy as np
import tensorflow as tf

import mo
from unit_tests.utils.dialects import both_dialects
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, OTHER = floats(5, 3), floats(2, 3)


class BoundsTest(FusionTest):
    def test_a_slice_to_the_end(self):
        function = lambda x, less: tf.exp(x[: tf.maximum(tf.shape(x)[0], 0) - less])
        self.assertEqual(self.layers(lambda x: function(x, 0), X, other=[OTHER]), {"Exp": 1})
        self.assertEqual(self.layers(lambda x: function(x, 1), X, other=[OTHER])["Slice"], 1)

    def test_a_slice_that_takes_everything_only_at_present(self):
        self.assertEqual(self.layers(lambda x: x[:2], OTHER, other=[X])["Slice"], 1)

    def test_a_slice_of_a_slice(self):
        self.assertEqual(self.layers(lambda x: x[:3][:4], X, other=[OTHER])["Slice"], 1)
        self.assertEqual(self.layers(lambda x: x[:4][:3], X, other=[OTHER])["Slice"], 2)
        self.assertEqual(self.layers(lambda x: x[:-1][:-1], X, other=[OTHER])["Slice"], 2)

    def test_a_clamp_of_a_number_that_may_be_negative_stays(self):
        self.assertIn("Maximum", self.layers(lambda n: tf.maximum(tf.minimum(n, 3), 0), np.int32(-2)))

    @both_dialects
    def test_nothing_is_padded_or_sliced_around_a_loop_over_rows(self):
        with tf.Graph().as_default() as graph:
            tf.identity(tf.scan(tf.multiply, tf.compat.v1.placeholder(tf.float32, [None, 3]), tf.ones([3])), "y")
        kinds = {op.type_name for op in mo.convert_model(graph.as_graph_def(), output="y").graph}
        self.assertEqual(kinds & {"Loop", "Pad", "Slice", "Maximum"}, {"Loop"})


class SingleImageTest(FusionTest):
    def test_the_only_row_is_a_view(self):
        self.assertNotIn("Gather", self.layers(lambda x: tf.nn.softmax(x[None])[0], X, other=[OTHER]))
        self.assertIn("Gather", self.layers(lambda x: x[0], X[:1], other=[OTHER]))

    def test_a_resize_to_the_same_size(self):
        image, other = floats(1, 4, 5, 3), [floats(2, 3, 7, 3)]
        layers = self.layers(lambda x: tf.image.resize(tf.exp(x), tf.shape(x)[1:3]), image, other=other)
        self.assertNotIn("Interpolate", layers)
        self.assertIn("Interpolate", self.layers(lambda x: tf.image.resize(x, [4, 5]), image, other=other))
