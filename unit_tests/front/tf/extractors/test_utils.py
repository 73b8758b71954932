import unittest

import ml_dtypes
import numpy as np
import tensorflow as tf
from tensorflow.core.framework import tensor_pb2, types_pb2

from mo.errors import ModelError, UnsupportedError
from mo.front.common.partial_infer.utils import int64_array
from mo.front.tf.extractors.utils import tf_dtype_extractor, tf_tensor_content, tf_tensor_shape
from unit_tests.utils.extractors import PB

UNICODE_LOG = (
    "ERROR:root:Failed to parse a tensor with Unicode characters. Note that Inference Engine does not support string "
    "literals, so the string constant should be eliminated from the graph."
)
NOT_ASCII = b"\x1f\x00gr\xc3\xbc\xc3\x9f\x02"
NOT_NUMBERS = (types_pb2.DT_INVALID, types_pb2.DT_STRING, types_pb2.DT_RESOURCE, types_pb2.DT_VARIANT)
NUMBER_TYPES = [tf.as_dtype(n) for n in types_pb2.DataType.values() if n < 100 and n not in NOT_NUMBERS]
INT32, STRING = types_pb2.DT_INT32, types_pb2.DT_STRING


def numpy_type(dtype):
    """TensorFlow wraps a quantised type's integer in a record."""
    kind = np.dtype(dtype.as_numpy_dtype)
    return kind[0] if kind.names else kind


def samples(dtype):
    """Four values, with the limits of the type's range."""
    kind = numpy_type(dtype)
    if dtype.is_bool:
        return np.array([True, False, False, True])
    if dtype.is_complex:
        return np.array([1 + 2j, -0.1j, 3, -4 - 5j], kind)
    if "float" in kind.name:
        return np.array([-1.5, 0.1, 0, 6], kind)
    limits = ml_dtypes.iinfo(kind)
    return np.array([limits.min, 1, 0, limits.max], kind)


def decoded(proto):
    return tf_tensor_content(proto.dtype, tf_tensor_shape(proto.tensor_shape), proto)


def from_stand_in(dtype, shape, **fields):
    return tf_tensor_content(dtype, shape, PB(fields))


def assert_exactly(got, want):
    assert isinstance(got, np.ndarray)
    assert (got.dtype, got.shape, got.tobytes()) == (want.dtype, want.shape, want.tobytes()), f"{got!r} for {want!r}"


class EveryTypeTest(unittest.TestCase):
    def test_types_are_tensorflows(self):
        for dtype in NUMBER_TYPES:
            with self.subTest(dtype.name):
                self.assertIs(tf_dtype_extractor(dtype.as_datatype_enum), numpy_type(dtype).type)
        self.assertIs(tf_dtype_extractor(STRING), np.str_)
        self.assertIs(tf_dtype_extractor(types_pb2.DT_FLOAT_REF), np.float32)

    def test_types_without_values_are_refused_by_name(self):
        for number, label in (types_pb2.DT_RESOURCE, "DT_RESOURCE"), (0, "DT_INVALID"), (77, "number 77"):
            with self.assertRaisesRegex(UnsupportedError, label):
                tf_dtype_extractor(number)

    def test_tensor_content(self):
        for dtype in NUMBER_TYPES:
            with self.subTest(dtype.name):
                want = samples(dtype).reshape(2, 2)
                shape = tf.TensorShape(want.shape).as_proto()
                proto = tensor_pb2.TensorProto(
                    dtype=dtype.as_datatype_enum, tensor_shape=shape, tensor_content=want.tobytes()
                )
                assert_exactly(decoded(proto), want)

    def test_typed_lists(self):
        for dtype in NUMBER_TYPES:
            with self.subTest(dtype.name):
                want = samples(dtype)
                proto = tensor_pb2.TensorProto()
                for value in want:  # TensorFlow uses the typed list for a single value, and merging joins the lists
                    single = tf.make_tensor_proto(np.array(value).view(dtype.as_numpy_dtype), dtype)
                    single.float8_val = proto.float8_val + single.float8_val
                    proto.MergeFrom(single)
                self.assertFalse(proto.tensor_content)
                assert_exactly(tf_tensor_content(proto.dtype, [4], proto), want)
                assert_exactly(tf_tensor_content(proto.dtype, [2, 3], proto), want[[[0, 1, 2], [3, 3, 3]]])

    def test_no_values_are_zeros(self):
        for dtype in NUMBER_TYPES:
            for tensor in tensor_pb2.TensorProto(), PB():
                for shape in (), (2, 3), (0, 3):
                    with self.subTest(dtype.name, shape=shape):
                        got = tf_tensor_content(dtype.as_datatype_enum, shape, tensor)
                        assert_exactly(got, np.zeros(shape, numpy_type(dtype)))


class ShapeTest(unittest.TestCase):
    def test_shapes_are_int64_arrays(self):
        assert_exactly(tf_tensor_shape(tf.TensorShape([2, None, 0]).as_proto()), np.array([2, -1, 0], np.int64))
        assert_exactly(tf_tensor_shape(PB(dim=[PB(size=3)])), int64_array([3]))
        for scalar in tf.TensorShape([]).as_proto(), PB():
            assert_exactly(tf_tensor_shape(scalar), np.zeros(0, np.int64))

    def test_an_empty_shape_of_any_type_is_a_scalar(self):
        for shape in [], (), np.array([]), int64_array([]):
            assert_exactly(from_stand_in(INT32, shape, int_val=[7]), np.array(7, np.int32))

    def test_the_shape_may_be_any_array(self):
        for shape in [1, 2], np.array([1.0, 2.0]), np.array([1, 2], np.uint8):
            assert_exactly(from_stand_in(INT32, shape, int_val=[7, 8]), np.array([[7, 8]], np.int32))

    def test_a_negative_size_is_an_error(self):
        with self.assertRaisesRegex(ModelError, "negative"):
            from_stand_in(INT32, [-1], int_val=[7])


class StandInTest(unittest.TestCase):
    def test_lists_may_be_nested_or_arrays(self):
        want = np.array([[1, 2], [3, 4]], np.int32)
        for listed in want.tolist(), want, want.astype(np.int64), [want], list(want.ravel()), want.T.copy().T:
            assert_exactly(from_stand_in(INT32, [2, 2], int_val=listed), want)

    def test_a_list_may_hold_the_numbers_themselves(self):
        halves, pairs = np.array([0.5, -2], np.float16), np.array([1 + 2j, 3j], np.complex64)
        assert_exactly(from_stand_in(types_pb2.DT_HALF, [2], half_val=halves), halves)
        assert_exactly(from_stand_in(types_pb2.DT_COMPLEX64, [2], scomplex_val=pairs), pairs)

    def test_too_few_values_are_padded_with_the_last(self):
        for given, want in ([1], [1, 1, 1]), ([1, 2, 3, 4, 5], [1, 2, 3, 4, *[5] * 6]):
            for fields in {"int_val": given}, {"tensor_content": np.array(given, np.int32).tobytes()}:
                assert_exactly(from_stand_in(INT32, [len(want)], **fields), np.array(want, np.int32))

    def test_too_many_values_are_an_error(self):
        for shape in [2], []:
            for fields in {"int_val": [1, 2, 3]}, {"tensor_content": bytes(12)}:
                with self.assertRaisesRegex(ModelError, "holds 3"):
                    from_stand_in(INT32, shape, **fields)

    def test_part_of_a_value_is_an_error(self):
        with self.assertRaisesRegex(ModelError, "5 bytes"):
            from_stand_in(INT32, [2], tensor_content=bytes(5))
        with self.assertRaisesRegex(ModelError, "imaginary"):
            from_stand_in(types_pb2.DT_COMPLEX64, [2], scomplex_val=[1, 2, 3])

    def test_a_repeated_value_takes_no_memory(self):
        got = from_stand_in(INT32, [10_000, 10_000], int_val=[7])
        self.assertEqual((got.shape, got.strides, got[-1, -1]), ((10_000, 10_000), (0, 0), 7))

    def test_an_absurd_size_is_refused(self):
        with self.assertRaisesRegex(ModelError, "too large"):
            from_stand_in(INT32, [1 << 40, 1 << 40], int_val=[1, 2])


class StringTest(unittest.TestCase):
    def test_ascii_is_text(self):
        with self.assertNoLogs():
            self.assertEqual(decoded(tf.make_tensor_proto([["a", "bc"]])).tolist(), [["a", "bc"]])
            self.assertEqual(from_stand_in(STRING, [3], string_val=[[b"a", "bc"]]).tolist(), ["a", "bc", "bc"])
            self.assertEqual(from_stand_in(STRING, [], string_val=np.array([b"a"])).tolist(), "a")
            self.assertEqual(from_stand_in(STRING, [2]).tolist(), ["", ""])
            self.assertEqual(from_stand_in(STRING, [0]).tolist(), [])

    def test_packed_strings(self):
        self.assertEqual(from_stand_in(STRING, [3], tensor_content=b"\x02\x00\x01abc").tolist(), ["ab", "", "c"])
        with self.assertRaises(ModelError):
            from_stand_in(STRING, [2], tensor_content=b"\x02\x09abc")

    def test_trailing_zero_bytes_are_kept(self):
        self.assertEqual(from_stand_in(STRING, [1], string_val=[b"a\0"]).tolist(), ["a\0"])

    def test_other_text_is_bytes_and_is_logged(self):
        for tensor in PB(string_val=[NOT_ASCII]), tf.make_tensor_proto([NOT_ASCII]):
            for shape, want, times in ([1], [NOT_ASCII], 1), ([], NOT_ASCII, 2):
                with self.assertLogs() as logs:
                    got = tf_tensor_content(STRING, int64_array(shape), tensor)
                assert_exactly(got, np.array(want))
                self.assertEqual(logs.output, [UNICODE_LOG] * times)
