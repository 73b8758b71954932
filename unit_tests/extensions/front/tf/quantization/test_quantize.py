import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
MODES = "MIN_COMBINED", "MIN_FIRST", "SCALED"
TYPES = tf.quint8, tf.qint8, tf.quint16, tf.qint16
PLAIN = dict(zip([*TYPES, tf.qint32], [tf.uint8, tf.int8, tf.uint16, tf.int16, tf.int32], strict=True))


def plain(outputs):
    """A quantised tensor and its range, with the codes as ordinary integers."""
    codes, *limits = outputs
    return [tf.bitcast(codes, PLAIN[codes.dtype]), *limits]


def codes(*shape, seed=0):
    return ints(*shape, low=0, high=256, dtype=np.uint8, seed=seed)


def q(x):
    return tf.bitcast(x, next(kind for kind, dtype in PLAIN.items() if dtype == x.dtype))


def drop_bitcasts(graph_def):
    """In IR a quantised type is its integer type."""
    for node in graph_def.node:
        if node.op == "Bitcast":
            node.op = "Identity"


class CodesTest(OracleTest):
    def check(self, *arguments, **options):
        return super().check(*arguments, edit=drop_bitcasts, **options)


class QuantizationTest(CodesTest):
    @covers("QuantizeV2", "Dequantize")
    def test_modes_and_types(self):
        def function(x, low, high):
            forms = [(mode, kind) for mode in MODES for kind in TYPES]
            results = [(mode, tf.quantization.quantize(x, low, high, kind, mode)) for mode, kind in forms]
            return [[plain(y), tf.quantization.dequantize(*y, mode)] for mode, y in results]

        x = floats(5, 6)
        self.check(function, x, -1.3, 1.7, also=[[x, -1.0, 1.0], [x, 0.5, 2.0], [x, 0.0, 0.0]])

    def test_axis_narrow_range_and_ties(self):
        def function(x, low, high):
            forms = [("SCALED", "HALF_TO_EVEN"), ("SCALED", "HALF_AWAY_FROM_ZERO"), (MODES[0], "HALF_AWAY_FROM_ZERO")]
            common = {"axis": 1, "narrow_range": True}
            results = [(form[0], tf.quantization.quantize(x, low, high, tf.qint8, *form, **common)) for form in forms]
            return [[plain(y), tf.quantization.dequantize(*y, mode, **common)] for mode, y in results]

        self.check(function, np.arange(-12, 12, dtype=np.float32).reshape(4, 2, 3) / 2, [-127.0, -1.3], [127.0, 4.0])

    @covers("RequantizationRange", "Requantize", "QuantizeDownAndShrinkRange")
    def test_down_to_eight_bits(self):
        def function(x, low, high):
            given = {"input": q(x), "input_min": low, "input_max": high}
            asked = {"requested_output_min": -0.2, "requested_output_max": 0.3}
            return [
                list(raw.RequantizationRange(**given)),
                plain(raw.Requantize(out_type=tf.quint8, **given, **asked)),
                plain(raw.QuantizeDownAndShrinkRange(out_type=tf.quint8, **given)),
                tf.quantization.dequantize(q(x), low, high, "MIN_FIRST"),
            ]

        self.check(function, ints(6, 7, low=-9000, high=20000), -50000.0, 50000.0)
