"""Converting and reshaping apply the same work-arounds, and no rule relies on a dimension that a reshape can change."""

import unittest

import numpy as np
import tensorflow as tf

from mo.ir.types import f32, i64
from mo.middle.legalize import legalize
from mo.middle.lower.fake_quantize import lower_fake_quantization
from mo.ops.activation import Tanh
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution
from mo.ops.elementwise import Maximum
from mo.ops.pseudo import QuantizeDequantize
from mo.ops.quantization import FakeQuantize
from mo.ops.reduction import ReduceMean
from mo.progress import Progress
from mo.target import Target
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats, ints
from unit_tests.utils.reshaping import ReshapeTest


def repeated(step, *initial, trips=3):
    def body(n, *carried):
        return n + 1, *step(*carried)

    loose = [tf.TensorShape([None] * x.shape.rank) for x in initial]
    return tf.while_loop(lambda n, *_: n < trips, body, [0, *initial], [tf.TensorShape([]), *loose])[1:]


class WorkaroundsTest(ReshapeTest):
    def test_an_invariant_that_comes_to_have_the_shape_of_a_result(self):
        def loop(x, row):
            def step(n, y):
                return n + 1, tf.reshape(row, [-1, tf.shape(y)[1]]) * y

            return tf.while_loop(lambda n, _: n < 3, step, [0, x])[1]

        for shape in (1, 4), (1, 1):
            self.check_reshape(loop, [floats(3, 4), floats(4)], [floats(*shape), floats(shape[1])], by_openvino=False)

    def test_carried_values_that_change_places(self):
        def swap(x, y):
            return repeated(lambda a, c: (c, a + c), x, y)

        self.check_reshape(swap, [floats(2), floats(2, seed=1)], [floats(3), floats(3, seed=1)])
        self.check_reshape(lambda x: swap(x[0], x[1]), [floats(2)], [floats(3)])

    def test_a_scalar_invariant(self):
        self.check_reshape(
            lambda x, s: repeated(lambda y: (tf.tanh(y + s),), x[0]), [floats(2), floats()], [floats(3), floats()]
        )

    def test_a_carried_value_that_the_body_never_reads(self):
        def overwrite(x, y):
            return repeated(lambda _: (y * 2,), x, trips=tf.cast(x[0, 0], tf.int32))

        self.check_reshape(overwrite, [floats(2, 3), floats(2, 3)], [floats(4, 2) * 0, floats(1, 3)])

    def test_a_branch(self):
        def branch(x):
            return tf.cond(x[0, 0] > 0, lambda: x * 2, lambda: x[:1]) + 1

        self.check_reshape(branch, [floats(2, 3)], [floats(4, 2)])


class BroadcastTest(ReshapeTest):
    def test_constants_that_stretch_only_after_a_reshape(self):
        ones, zeros = np.ones((3, 4), np.float32), np.zeros((3, 4), np.float32)

        def stretch(x):
            return x * ones, x + zeros, x - zeros, x / ones, tf.where(ones > 0, x, 0.0)

        self.check_reshape(stretch, [floats(3, 4)], [floats(1, 4)])

    def test_slopes_that_stretch(self):
        def prelu(x):
            slopes, relu = floats(3, 4), tf.nn.relu
            return relu(x) - slopes * relu(-x), relu(x) + slopes * -relu(-x), relu(x) + slopes * (x - abs(x)) * 0.5

        self.check_reshape(prelu, [floats(1, 4)], [floats(3, 4)], by_openvino=False)

    def test_a_condition_that_comes_to_stretch_the_branches(self):
        def choose(x, y):
            chosen = tf.where(y > 0, x, 0.0)
            return tf.concat([chosen, y], 1), tf.shape(chosen)

        self.check_reshape(choose, [floats(3, 4)] * 2, [floats(1, 4), floats(3, 4)])

    def test_operands_that_stretch_only_after_a_reshape(self):
        def stretch(x, y):
            loss = tf.raw_ops.SoftmaxCrossEntropyWithLogits(features=x, labels=y)[0]
            prelu = tf.nn.relu(x) - floats(3, 4) * tf.nn.relu(-x)
            return loss, tf.math.real(tf.complex(x, y)), prelu

        self.check_reshape(stretch, [floats(3, 4)] * 2, [floats(1, 4), floats(3, 4)], by_openvino=False)

    def test_a_neutral_operand_along_fixed_channels_still_goes(self):
        model = self.converted(lambda x: x @ floats(4, 5) * np.ones(5, np.float32) + np.zeros(5), [floats(3, 4)])[0]
        self.assertEqual(op_counts(model), {"MatMul": 1})

    def test_a_carried_list_of_one_that_grows(self):
        def write_first(x):
            rows = tf.TensorArray(tf.float32, tf.shape(x)[0], element_shape=[2]).unstack(x)
            return tf.while_loop(lambda n, _: n < 2.0, lambda n, r: (n + 1, r.write(0, [n, n])), [0.0, rows])[1].stack()

        self.check_reshape(write_first, [floats(1, 2)], [floats(3, 2)], by_openvino=False)

    def test_rows_that_equal_a_count_only_by_a_static_dimension(self):
        def first_rows(x, y):
            return tf.gather(tf.concat([x, y], 0), tf.range(tf.shape(x)[0] + 2))

        self.check_reshape(first_rows, [floats(3), floats(2)], [floats(3), floats(4)], shapes=[[None], [2]])


class EmptyTest(ReshapeTest):
    def test_inputs_that_gain_elements(self):
        def function(x, rows, ids):
            column = tf.expand_dims(ids, 1)
            return (
                tf.tensor_scatter_nd_add(x, column, rows),
                tf.math.unsorted_segment_sum(rows, ids, 3),
                tf.raw_ops.Bincount(arr=[0, 1], size=3, weights=rows[:, 0]),
                tf.raw_ops.SparseToDense(
                    sparse_indices=column, output_shape=[3], sparse_values=rows[:, 0], default_value=0.0
                ),
                rows[:, -1],
                tf.concat([rows, rows * 2], 1),
            )

        none = [floats(3, 2), floats(0, 2), ints(0)]
        some = [floats(3, 2), floats(2, 2), np.array([0, 2], np.int32)]
        self.check_reshape(function, none, some)
        self.check_reshape(function, some, none, by_openvino=False)

    def test_suppression_that_gains_boxes(self):
        def suppress(boxes, scores):
            return tf.image.non_max_suppression(boxes, scores, 3)

        self.check_reshape(suppress, [floats(0, 4), floats(0)], [floats(5, 4), floats(5)])

    def test_a_broadcast_that_gains_or_loses_its_elements(self):
        def spread(x):
            return tf.broadcast_to(x, [2, tf.shape(x)[0], 3])

        self.check_reshape(spread, [floats(2, 3)], [floats(0, 3)], by_openvino=False)
        self.check_reshape(spread, [floats(0, 3)], [floats(2, 3)], by_openvino=False)
        self.check_refused(spread, [floats(0, 3)], [floats(2, 3)], once_saved=True)

    def test_reductions_that_lose_their_elements(self):
        def reduce(x):
            return [f(x, axis) for f in (tf.reduce_mean, tf.reduce_max, tf.reduce_min) for axis in (0, 1)]

        for shape in (0, 3), (2, 0):
            self.check_reshape(reduce, [floats(2, 3)], [floats(*shape)], by_openvino=False)

    def test_a_negative_index_that_gains_rows(self):
        self.check_reshape(lambda x: x[:, -1], [floats(0, 2)], [floats(3, 4)])


class DeclineTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.x = self.b.parameter("x", f32, [None, 3, None, None])

    def test_a_mean_over_run_time_axes(self):
        axes = self.b.parameter("axes", i64, [1])
        self.b.result(mean := self.b(ReduceMean(self.b.unsqueeze(self.x, [4]), axes, True)))
        (output,) = legalize(self.b.graph, Target(), [], Progress()).outputs
        self.assertIsInstance(output.producer, ReduceMean)
        self.assertEqual(output.rank, mean.rank)

    def chain(self, x):
        for _ in range(20):
            x = self.b(Tanh(x))
        return x

    def test_a_sum_far_behind_a_narrow_convolution(self):
        y = self.b(Convolution(self.x, self.b.const(floats(3, 3, 1, 1)), (1, 1), (0, 0), (0, 0), (1, 1), "explicit"))
        self.b.result(self.b.add(self.chain(y), self.x))
        (output,) = legalize(self.b.graph, Target(), [], Progress()).outputs
        self.assertIsInstance(output.producer.x.producer, Maximum)

    def test_a_snap_far_behind_another(self):
        def snap(x, levels=256):
            step = self.b.const(1 / 64)
            return self.b(
                QuantizeDequantize(x, x, self.b.const(0.0), self.b.mul(step, levels - 1), step, levels, "even")
            )

        weights = snap(self.b.const(floats(4, 4)), 128)
        self.b.result(self.b.matmul(snap(self.chain(snap(self.x))), weights))
        lower_fake_quantization(self.b, fast_int8=False)
        self.assertEqual(sum(isinstance(op, FakeQuantize) for op in self.b.graph), 2)
