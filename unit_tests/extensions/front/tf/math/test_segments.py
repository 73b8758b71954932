import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
UNSORTED = [f"UnsortedSegment{kind}" for kind in ("Sum", "Prod", "Max", "Min")]
SORTED = [f"Segment{kind}" for kind in ("Sum", "Prod", "Max", "Min", "Mean")]
COUNTED = [f"Segment{kind}V2" for kind in ("Sum", "Prod", "Max", "Min")]
SPARSE = [f"SparseSegment{kind}" for kind in ("Sum", "Mean", "SqrtN")]
NO_IDS = ints(0)


def unsorted(data, ids, count):
    return [getattr(raw, op)(data=data, segment_ids=ids, num_segments=count) for op in UNSORTED]


def in_order(data, ids):
    return [getattr(raw, op)(data=data, segment_ids=ids) for op in SORTED]


def in_each_type(data):
    return [data, *(tf.cast(data, dtype) for dtype in (tf.int8, tf.uint8, tf.int16))]


class SegmentTest(OracleTest):
    @covers(*UNSORTED)
    def test_unsorted_ids_repeat_skip_and_drop(self):
        also = [(floats(0, 3), NO_IDS, 2), (floats(2, 3), [-1, -5], 0), (floats(2, 0), [0, 1], 3)]
        self.check(unsorted, floats(6, 3), [3, 0, -1, 3, 1, 3], 5, also=also)
        self.check(unsorted, floats(0, 3), NO_IDS, 2)
        self.check(unsorted, [np.inf, -np.inf, 1.0], [0, 1, 2], 3)

    def test_a_nan_propagates_to_its_segment(self):
        data, ids = [np.nan, 1.0, 1.0, np.nan, np.nan, 2.0, 3.0], [0, 0, 1, 1, 2, 4, 4]
        self.check(lambda x, ids: (unsorted(x, ids, 6), in_order(x, ids)), data, ids)

    def test_unsorted_ids_of_any_rank(self):
        self.check(unsorted, floats(2, 3, 2, dtype=np.float16), ints(2, 3, low=-1, high=3, dtype=np.int64), 4)
        self.check(unsorted, floats(2), 1, 3)

    def test_integers_are_exact_and_wrap(self):
        def function(data, ids):
            return [(unsorted(x, ids, 5), in_order(x, ids)) for x in in_each_type(data)]

        self.check(function, [2**24 + 1, 100, 101, -7, 2, -128], [0, 0, 0, 2, 2, 3])

    @covers(*SORTED)
    def test_sorted_ids_with_gaps(self):
        also = [(floats(0, 2), NO_IDS), ([[np.inf, -np.inf]] * 3, [0, 0, 1])]
        self.check(in_order, floats(5, 2), [1, 1, 1, 3, 4], also=also)
        self.check(in_order, floats(0, 2), NO_IDS)

    def test_many_constant_ids(self):
        ids = np.sort(ints(20_000, low=0, high=3000))
        self.check(lambda data: in_order(data, ids), floats(20_000, 2), dynamic=[[20_000, None]])

    @covers(*COUNTED)
    def test_sorted_ids_with_a_count(self):
        def function(data, ids, count):
            return [getattr(raw, op)(data=data, segment_ids=ids, num_segments=count) for op in COUNTED]

        # TensorFlow has no CPU kernels for these.
        self.check(function, floats(5, 2), [1, 1, 1, 3, 4], 7, twin=unsorted)

    def test_warns_of_limits_beyond_32_bits(self):
        model = self.check(lambda x, ids: tf.math.unsorted_segment_max(x, ids, 2), ints(3, dtype=np.int64), [0, 1, 0])
        self.assertIn("an empty segment holds -2147483648", str(model.warnings))

    @covers(*SPARSE, *(f"{op}WithNumSegments" for op in SPARSE))
    def test_rows_picked_from_a_table(self):
        def function(data, indices, ids, count):
            operands = {"data": data, "indices": indices, "segment_ids": ids}
            counted = [getattr(raw, f"{op}WithNumSegments")(**operands, num_segments=count) for op in SPARSE]
            return [getattr(raw, op)(**operands) for op in SPARSE], counted

        empty = floats(4, 3), NO_IDS, NO_IDS, 2
        self.check(function, floats(4, 3), [3, 3, 0, 1, 2], [1, 1, 1, 3, 3], 6, also=[empty])
        self.check(function, *empty)

    @covers("Bincount", "DenseBincount")
    def test_bins(self):
        def function(x, size, weights):
            flat = {"size": size, "weights": tf.reshape(weights, [-1])}
            return (
                raw.Bincount(arr=x, size=size, weights=weights),
                raw.DenseBincount(input=tf.reshape(x, [-1]), **flat),
                [raw.DenseBincount(input=x, size=size, weights=weights, binary_output=b) for b in (False, True)],
            )

        x = ints(3, 6, low=0, high=6)
        self.check(function, x, 4, floats(3, 6), also=[(x, 8, floats(0, 0)), (ints(2, 0), 3, floats(2, 0))])
        self.check(function, x, 7, NO_IDS)
