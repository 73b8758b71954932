"""Layers that are one channel wide become wider ones, with the same answers."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import narrow_layers
from mo.ops.convolution import AnyConvolution
from mo.ops.movement import Concat
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


def convolution(shape, strides=1, padding="SAME", **options):
    weights = floats(*shape) / 8
    return lambda x: tf.nn.convolution(x, weights, strides, padding, **options)


class NarrowLayersTest(WorkaroundTest):
    def filters(self, function, x, also=(), mode=DYNAMIC):
        """The shapes of the weights that the IR convolves with."""
        dynamic = [[*[None] * (x.ndim - 1), x.shape[-1]]]
        model = self.check(function, x, dynamic=dynamic, also=[[other] for other in also], modes=[mode])
        return [op.weights.shape for op in model._legalized.ordered() if isinstance(op, AnyConvolution)]

    @regression_test_of(narrow_layers.split_long_filter)
    def test_a_long_filter_is_cut_into_channels(self):
        strided = convolution((64, 1, 1), 2, "VALID")
        padded = lambda x: strided(tf.pad(x, [[0, 0], [31, 40], [0, 0]]))
        for function, weights in (padded, (8, 1, 1, 8)), (convolution((75, 1, 1)), (15, 1, 1, 5)):
            others = floats(1, 1, 1), floats(3, 90, 1), floats(0, 70, 1)
            self.assertEqual(self.filters(function, floats(2, 201, 1), others), [weights])
            self.check_reshaped(function, floats(1, 100, 1), floats(2, 133, 1))

    def test_a_long_filter_runs_along_either_axis_of_an_image(self):
        for kernel, pieces in ((64, 1), (8, 1)), ((1, 64), (1, 8)):
            function = convolution((*kernel, 1, 1))
            self.assertEqual(self.filters(function, floats(2, 70, 67, 1), [floats(1, 1, 3, 1)]), [(8, 1, *pieces)])
            self.check_reshaped(function, floats(1, 1, 1, 1), floats(2, 5, 70, 1))

    def test_other_filters_stay_whole(self):
        for taps, stride in (32, 1), (67, 1), (64, 2):  # short, prime, and padded by what the length decides
            found = self.filters(convolution((taps, 1, 1), stride), floats(1, 99, 1), mode=STATIC)
            self.assertEqual(found, [(1, 1, 1, taps)])

    def test_an_infinity_spreads_no_further(self):
        for shape in (1, 64, 1, 1), (3, 3, 4, 1):
            x = floats(1, 4, 200, shape[2])
            x[0, 1, 100, 0] = np.inf
            self.check(convolution(shape), x, modes=[STATIC])

    @regression_test_of(narrow_layers.convolve_single_filter_depthwise)
    def test_a_single_filter_becomes_depthwise(self):
        for padding in "SAME", "VALID":
            function = convolution((4, 3, 5, 1), padding=padding)
            found = self.filters(function, floats(2, 9, 8, 5), [floats(1, 4, 3, 5)])
            self.assertEqual(found, [(5, 1, 1, 4, 3), (1, 5, 1, 1)])
        self.check_reshaped(function, floats(1, 6, 6, 5), floats(2, 7, 9, 5))

    def test_other_convolutions_stay_dense(self):
        for shape, strides in ((3, 3, 4, 2), 1), ((3, 3, 3, 1), 1), ((2, 2, 4, 1), 1), ((3, 3, 4, 1), 2):
            self.assertEqual(len(self.filters(convolution(shape, strides), floats(1, 6, 6, shape[2]), mode=STATIC)), 1)

    def concat_axes(self, function, x):
        return [op.axis for op in self.check(function, x, modes=[STATIC])._legalized if isinstance(op, Concat)]

    @regression_test_of(narrow_layers.stack_channels_first)
    def test_many_rows_are_stacked_channels_first(self):
        function = lambda x: tf.stack([x, -x, x * x], -1)
        self.assertEqual(self.concat_axes(function, floats(2, 64, 40)), [1])
        self.check_reshaped(function, floats(1, 64, 40), floats(3, 1, 5))

    def test_few_rows_and_wide_parts_are_joined_as_they_are(self):
        self.assertEqual(self.concat_axes(lambda x: tf.stack([x, -x], -1), floats(2, 8, 40)), [3])
        self.assertEqual(self.concat_axes(lambda x: tf.concat([x, -x], -1), floats(1, 64, 40, 2)), [3])
