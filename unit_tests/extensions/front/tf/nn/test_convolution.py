import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.data_format import channels_first
from unit_tests.utils.oracle import CONSTANT, DYNAMIC, STATIC, OracleTest, covers, floats, ints

raw = tf.raw_ops
SAME, VALID = {"padding": "SAME"}, {"padding": "VALID"}
EXPLICIT = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 2, 0, 1, 3, 0, 0]}
PADDINGS = SAME, VALID, EXPLICIT
ONES = [1, 1, 1, 1]


def layers(model):
    return [op.type_name for op in model._legalized.ordered()]


class BiasTest(OracleTest):
    @covers("BiasAdd", "BiasAddV1")
    def test_ranks_and_formats(self):
        def biased(x, bias):
            both = [raw.BiasAdd(value=x, bias=bias, data_format=name) for name in ("NHWC", "NCHW")]
            return [*both, raw.BiasAddV1(value=x, bias=bias)]

        for rank in 3, 4, 5:
            self.check(biased, floats(*[3] * rank), floats(3))
        self.check(tf.nn.bias_add, floats(2, 3), floats(3))
        self.check(biased, ints(2, 3, 2, 3), ints(3))


class ConvolutionTest(OracleTest):
    @covers("Conv2D")
    def test_strides_dilations_and_paddings(self):
        steps = [(ONES, ONES), ([1, 2, 3, 1], ONES), (ONES, [1, 2, 3, 1]), ([1, 2, 2, 1], [1, 2, 1, 1])]
        self.check(
            lambda x: [
                raw.Conv2D(input=x, filter=floats(3, 2, 3, 4), strides=strides, dilations=dilations, **padding)
                for (strides, dilations), padding in itertools.product(steps, PADDINGS)
            ],
            floats(2, 8, 9, 3),
            also=[[floats(1, 7, 6, 3)]],
        )

    def test_groups_and_filters_given_at_inference_time(self):
        for shape in (3, 3, 6, 4), (3, 3, 2, 9), (2, 2, 1, 6):
            self.check(
                lambda x, w: tf.nn.conv2d(x, w, 2, "SAME"),
                floats(2, 6, 5, 6),
                floats(*shape),
                dynamic=[[None, None, None, 6], shape],
            )

    def test_kernel_larger_than_the_input(self):
        self.check(lambda x: [tf.nn.conv2d(x, floats(7, 6, 2, 3), s, "SAME") for s in (1, 2)], floats(1, 2, 3, 2))

    def test_types(self):
        for dtype in np.float16, np.float64, np.int32:
            w = ints(2, 2, 3, 2, dtype=dtype)
            self.check(lambda x, w=w: tf.nn.conv2d(x, w, 1, "SAME"), ints(1, 4, 4, 3, dtype=dtype))

    def test_channels_first(self):
        w, pads = floats(3, 2, 3, 4), [[1, 2], [0, 1]]
        self.check(
            lambda x: tf.nn.conv2d(x, w, [2, 1], [[0, 0], [0, 0], *pads], "NCHW"),
            floats(2, 3, 7, 6),
            twin=channels_first(lambda x: tf.nn.conv2d(x, w, [2, 1], [[0, 0], *pads, [0, 0]])),
        )

    @covers("Conv3D")
    def test_volumes(self):
        w = floats(2, 3, 2, 3, 4)
        for padding in "SAME", "VALID":
            last = lambda x, p=padding: tf.nn.conv3d(x, w, [1, 2, 1, 2, 1], p)
            self.check(last, floats(2, 5, 6, 4, 3))
        first = lambda x: tf.nn.conv3d(x, w, [1, 1, 2, 1, 2], "VALID", "NCDHW")
        self.check(first, floats(2, 3, 5, 6, 4), twin=channels_first(last))

    @covers("Conv")
    def test_several_batch_axes(self):
        w = floats(3, 2, 3, 4)
        for batch in (2,), (2, 3):
            self.check(
                lambda x: raw.Conv(
                    input=x, filter=w, strides=[1, 2, 1, 1], padding="SAME", batch_dims=x.shape.rank - 3
                ),
                floats(*batch, 5, 6, 3),
            )

    @covers("DepthwiseConv2dNative")
    def test_depthwise(self):
        for channels in 1, 3:
            self.check(
                lambda x, c=channels: [
                    raw.DepthwiseConv2dNative(input=x, filter=floats(3, 2, c, times), strides=[1, s, s, 1], **padding)
                    for times, s, padding in itertools.product((1, 2), (1, 2), PADDINGS)
                ],
                floats(2, 7, 6, channels),
            )

    def test_dilated_depthwise(self):
        w = floats(3, 3, 2, 2)
        self.check(
            lambda x: raw.DepthwiseConv2dNative(input=x, filter=w, strides=ONES, dilations=[1, 2, 3, 1], **SAME),
            floats(1, 8, 7, 2),
            twin=lambda x: tf.nn.depthwise_conv2d(x, w, ONES, "SAME", dilations=[2, 3]),
        )

    def test_refusals(self):
        def drop_an_axis(graph_def):
            del graph_def.node[0].attr["shape"].shape.dim[0]

        x, w = floats(1, 4, 4, 3), floats(2, 2, 3, 2)
        self.assertIn("rank", self.refusal(lambda x: tf.nn.conv2d(x, w, 1, "SAME"), x, edit=drop_an_axis))


class TransposedConvolutionTest(OracleTest):
    @staticmethod
    def gradients(image, kernels, strides, paddings, op=raw.Conv2DBackpropInput, forward=raw.Conv2D):
        """Transposed convolutions that give the size of `image`."""
        sizes = image.shape if image.op.type == "Const" else raw.Shape(input=image)
        results = []
        for kernel, stride, padding in itertools.product(kernels, strides, paddings):
            options = {"filter": floats(*kernel), "strides": [1, *stride, 1], **padding}
            results.append(op(input_sizes=sizes, out_backprop=forward(input=image, **options), **options))
        return results

    @covers("Conv2DBackpropInput")
    def test_every_size_that_a_stride_allows(self):
        kernels, strides = [(3, 4, 2, 3), (1, 2, 2, 3)], [(1, 1), (2, 3), (3, 4)]
        images = [floats(2, height, width, 2) for height, width in ((6, 9), (7, 10), (8, 11), (9, 12))]
        function = lambda x: self.gradients(x, kernels, strides, PADDINGS)
        self.check(function, images[0], also=[[image] for image in images[1:]])
        for image in images[1:]:
            self.check(function, image, modes=[STATIC, CONSTANT])

    def test_sizes_given_at_inference_time(self):
        x, w = floats(1, 3, 3, 2), floats(3, 3, 4, 2)
        self.check(
            lambda x, sizes: raw.Conv2DBackpropInput(
                input_sizes=sizes, filter=w, out_backprop=x, strides=[1, 2, 2, 1], **SAME
            ),
            x,
            [1, 6, 5, 4],
            dynamic=[[None] * 4, [4]],
            also=[[x, [1, 5, 6, 4]], [x, [1, 6, 6, 4]]],
        )

    def test_kernel_narrower_than_the_stride_with_one_static_dimension(self):
        def upsampled(x):
            return tf.nn.conv2d_transpose(x, floats(1, 1, 3, 1), raw.Shape(input=x) * [1, 2, 2, 3] - [0, 1, 1, 0], 2)

        self.check(upsampled, floats(1, 6, 3, 1), dynamic=[[None, 6, None, 1]], also=[[floats(2, 6, 4, 1)]])

    def test_upsampling_is_one_layer(self):
        def upsampled(x):
            sizes = raw.Shape(input=x) * [1, 2, 2, 2]
            return [tf.nn.conv2d_transpose(x, floats(k, k, 4, 2), sizes, 2, p) for k, p in ((3, "SAME"), (2, "VALID"))]

        model = self.check(upsampled, floats(1, 3, 4, 2), dynamic=[[None, None, None, 2]], modes=[DYNAMIC, STATIC])
        self.assertNotIn("ShapeOf", layers(model))

    def test_dilations_groups_and_channels_first(self):
        w, x = floats(3, 2, 2, 4), floats(2, 5, 6, 4)
        self.check(
            lambda x: raw.Conv2DBackpropInput(
                input_sizes=[2, 5, 6, 2], filter=w, out_backprop=x, strides=ONES, dilations=[1, 2, 3, 1], **SAME
            ),
            x,
            twin=lambda x: tf.nn.conv2d(
                tf.pad(x, [[0, 0], [2, 2], [2, 1], [0, 0]]), w[::-1, ::-1].swapaxes(2, 3), 1, "VALID", dilations=[2, 3]
            ),
        )
        half = lambda x, w: tf.nn.conv2d_transpose(x, w, [2, 10, 11, 2], 2)
        self.check(
            lambda x: tf.nn.conv2d_transpose(x, w, [2, 4, 10, 11], 2, data_format="NCHW"),
            x.transpose(0, 3, 1, 2),
            twin=channels_first(lambda x: tf.concat(list(map(half, tf.split(x, 2, 3), tf.split(w, 2, 3))), 3)),
        )

    @covers("DepthwiseConv2dNativeBackpropInput")
    def test_depthwise(self):
        ops = raw.DepthwiseConv2dNativeBackpropInput, raw.DepthwiseConv2dNative
        self.check(
            lambda x: self.gradients(x, [(3, 2, 3, 1), (3, 3, 3, 2)], [(1, 1), (2, 2)], PADDINGS, *ops),
            floats(2, 6, 7, 3),
        )

    @covers("Conv3DBackpropInputV2")
    def test_volumes(self):
        ops = raw.Conv3DBackpropInputV2, raw.Conv3D
        self.check(
            lambda x: self.gradients(x, [(3, 2, 1, 2, 3)], [(1, 1, 1), (2, 2, 2)], [SAME, VALID], *ops),
            floats(1, 6, 5, 4, 2),
        )
