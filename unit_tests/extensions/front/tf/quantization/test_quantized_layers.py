import tensorflow as tf

from unit_tests.extensions.front.tf.quantization.test_quantize import CodesTest, codes, plain, q
from unit_tests.utils.oracle import covers

raw = tf.raw_ops


class EightBitTest(CodesTest):
    @covers("QuantizedConv2D")
    def test_convolution(self):
        def function(x, low, high):
            given = {"input": q(x), "filter": q(tf.constant(codes(3, 3, 4, 5))), "min_input": low, "max_input": high}
            given |= {"min_filter": -0.7, "max_filter": 0.7, "strides": [1, 2, 2, 1]}
            return [plain(raw.QuantizedConv2D(padding=padding, **given)) for padding in ("SAME", "VALID")]

        self.check(function, codes(2, 6, 7, 4), -1.0, 3.0)

    @covers("QuantizedMatMul", "QuantizedMul")
    def test_products(self):
        def function(x, y, low):
            return [
                plain(raw.QuantizedMatMul(a=q(x), b=q(y), min_a=low, max_a=2, min_b=0, max_b=6, transpose_b=True)),
                plain(raw.QuantizedMul(x=q(x), y=q(y), min_x=low, max_x=2, min_y=1, max_y=6)),
            ]

        self.check(function, codes(3, 4), codes(3, 4, seed=1), -0.9)

    @covers("QuantizedAdd", "QuantizedBiasAdd")
    def test_sums(self):
        def function(x, y, low):
            limits = {"min_input": low, "max_input": 2, "min_bias": -1, "max_bias": 6}
            return [
                plain(raw.QuantizedBiasAdd(input=q(x), bias=q(y), out_type=tf.qint32, **limits)),
                plain(raw.QuantizedAdd(x=q(x), y=q(y), min_x=low, max_x=2, min_y=-1, max_y=6)),
            ]

        self.check(function, codes(3, 4), codes(4), -0.9)

    @covers("QuantizedRelu", "QuantizedRelu6", "QuantizedMaxPool", "QuantizedAvgPool", "QuantizedReshape")
    def test_ops_that_keep_the_range(self):
        def function(x, low, high):
            window = {"ksize": [1, 3, 3, 1], "strides": [1, 2, 2, 1], "padding": "SAME"}
            relus, pools = (raw.QuantizedRelu, raw.QuantizedRelu6), (raw.QuantizedMaxPool, raw.QuantizedAvgPool)
            return [
                [plain(op(features=q(x), min_features=low, max_features=high)) for op in relus],
                [plain(op(input=q(x), min_input=low, max_input=high, **window)) for op in pools],
                plain(raw.QuantizedReshape(tensor=q(x), shape=[-1, 3], input_min=low, input_max=high)),
            ]

        x = codes(2, 6, 7, 3)
        self.check(function, x, -2.0, 9.0, also=[[x, 1.0, 4.0], [x, -1.0, 1.0]])

    @covers("QuantizedConcat")
    def test_concat(self):
        def function(x, y, low):
            limits = {"input_mins": [low, -1.0], "input_maxes": [2.0, 5.3]}
            return plain(raw.QuantizedConcat(concat_dim=1, values=[q(x), q(y)], **limits))

        self.check(function, codes(3, 4), codes(3, 2), -0.4, also=[[codes(3, 4), codes(3, 2), -3.0]])

    @covers("QuantizedInstanceNorm")
    def test_instance_norm(self):
        def function(x, low):
            forms = {}, {"output_range_given": True, "given_y_min": -1, "given_y_max": 1.5}
            return [plain(raw.QuantizedInstanceNorm(x=q(x), x_min=low, x_max=3, **form)) for form in forms]

        self.check(function, codes(2, 4, 5, 3), -1.0)

    @covers("QuantizedResizeBilinear")
    def test_resize(self):
        def function(x, size):
            forms = {}, {"align_corners": True}, {"half_pixel_centers": True}
            return [plain(raw.QuantizedResizeBilinear(images=q(x), size=size, min=-1, max=2, **form)) for form in forms]

        self.check(function, codes(1, 4, 5, 3), [7, 11], also=[[codes(2, 6, 5, 1), [1, 3]]])
