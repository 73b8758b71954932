import struct

import numpy as np
from ai_edge_litert.interpreter import Interpreter

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, LiteTest
from unit_tests.utils.oracle import covers, floats, ints

SAME, VALID = 1, 2
ALL_AXES = 0, 1, 2


def pool_options(padding, strides, kernel, activation=0):
    return struct.pack("<10i", padding, *strides[::-1], *kernel[::-1], activation, 0, 0, 0, 0)


def pooled(x, padding, strides, kernel):
    """LiteRT lacks MediaPipe's pooling kernels, so this and `unpooled` stand in for them."""
    size, strides, kernel = map(np.array, (x.shape[1:3], strides, kernel))
    counts = -(-(size if padding == SAME else size - kernel + 1) // strides)
    top, left = np.maximum((counts - 1) * strides + kernel - size, 0) // 2
    x = np.pad(x, [(0, 0), (top, kernel[0]), (left, kernel[1]), (0, 0)], constant_values=-np.inf)
    windows = np.lib.stride_tricks.sliding_window_view(x, kernel, (1, 2))[:, :: strides[0], :: strides[1]]
    windows = windows.reshape(*windows.shape[:4], -1)[:, : counts[0], : counts[1]]
    return windows.max(-1), np.float32(windows.argmax(-1) + 0.1)


def unpooled(x, indices, height, width):
    y = np.zeros(np.multiply(x.shape, [1, height, width, 1]), np.float32)
    for (image, row, column, channel), index in np.ndenumerate(indices.astype(int)):
        y[image, row * height + index // width, column * width + index % width, channel] = x[
            image, row, column, channel
        ]
    return y


def run_xnnpack(content, x):
    interpreter = Interpreter(model_content=content)
    interpreter.allocate_tensors()
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
    interpreter.invoke()
    return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])


class MediaPipeTest(LiteTest):
    @covers("TFL.Custom.Convolution2DTransposeBias")
    def test_convolution_2d_transpose_bias(self):
        x = floats(2, 4, 5, 3)
        for padding, strides, kernel, size, is_usual in [
            (SAME, (2, 2), (2, 2), (8, 10), True),
            (SAME, (2, 3), (4, 3), (8, 15), True),
            (SAME, (2, 2), (3, 3), (7, 9), False),
            (VALID, (1, 2), (2, 3), (5, 11), True),
        ]:

            def build(g, padding=padding, strides=strides, kernel=kernel, size=size, is_usual=is_usual):
                operands = g.input(x, ALL_AXES if is_usual else [0]), g.const(floats(2, *kernel, 3)), g.const(floats(2))
                given = struct.pack("<3i", padding, *strides[::-1])
                return g.op("Convolution2DTransposeBias", operands, given, g.tensor(shape=(2, *size, 2)))

            g = LiteGraph()
            self.check(build, answers=[[run_xnnpack(g.finish(build(g)), x)]])

    @covers("TFL.Custom.MaxPoolingWithArgmax2D")
    def test_max_pooling_with_argmax(self):
        x = np.float32(ints(2, 7, 6, 3, low=-4, high=3))  # with ties
        for *window, activation in (SAME, (2, 2), (2, 2), 0), (SAME, (1, 2), (3, 4), 1), (VALID, (3, 1), (2, 3), 0):
            given, (y, indices) = pool_options(*window, activation), pooled(x, *window)

            def build(g, given=given):
                return g.op("MaxPoolingWithArgmax2D", [g.input(x, ALL_AXES)], given, [g.tensor(), g.tensor()])

            self.check(build, answers=[[np.maximum(y, 0) if activation else y, indices]])

    @covers("TFL.Custom.MaxUnpooling2D")
    def test_max_unpooling(self):
        for kernel in (2, 2), (2, 3):
            x, indices = pooled(floats(2, 6, 6, 3), SAME, kernel, kernel)

            def build(g, operands=(x, indices), kernel=kernel):
                inputs = [g.input(array, ALL_AXES) for array in operands]
                return g.op("MaxUnpooling2D", inputs, pool_options(SAME, kernel, kernel))

            self.check(build, answers=[[unpooled(x, indices, *kernel)]])

    def test_refusals(self):
        for given, dtype, text in [
            (pool_options(SAME, (1, 1), (2, 2)), np.float32, "strides that equal the window"),
            (pool_options(SAME, (2, 2), (2, 2)), np.int32, "float indices"),
            (pool_options(SAME, (0, 2), (2, 2)), np.float32, "damaged"),
            (pool_options(SAME, (33, 32), (33, 32)), np.float32, "more than 1,024"),
            (b"\1", np.float32, "damaged"),
        ]:
            g = LiteGraph()
            inputs = g.input(floats(1, 2, 2, 1)), g.input(np.zeros((1, 2, 2, 1), dtype))
            with self.assertRaisesRegex(ConversionError, text):
                mo.convert_model(g.finish(g.op("MaxUnpooling2D", inputs, given)))
