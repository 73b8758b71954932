"""What only ONNX does with strings and tables. The extractors' own tests compare the rest in both targets."""

import unittest

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.errors import ConversionError
from mo.options import Options
from mo.target import Target
from unit_tests.utils.onnx_runtime import onnx_session, run_onnx, run_session
from unit_tests.utils.oracle import assert_same, build_graph, run_model, run_tensorflow
from unit_tests.utils.text import SENTENCES, noisy_strings, strings

WIDE = np.array([0, -1, 7, 2**31, 2**32 + 7, -(2**32), 10**16, 10**18, 2**63 - 1, -(2**63)], np.int64)


def converted(function, x):
    graph, outputs = build_graph(function, [x], [[None] * x.ndim])
    return convert(Options(graph.as_graph_def(), outputs=tuple(outputs), target=Target(onnx=True))), graph, outputs


def looked_up(keys, values, x, default):
    table = tf.raw_ops.HashTableV2(key_dtype=tf.as_dtype(keys.dtype), value_dtype=tf.as_dtype(values.dtype))
    with tf.control_dependencies([tf.raw_ops.LookupTableImportV2(table_handle=table, keys=keys, values=values)]):
        return tf.raw_ops.LookupTableFindV2(table_handle=table, keys=x, default_value=default)


def op_types(model):
    return {node.op_type for node in model.to_onnx().graph.node}


class StringsTest(unittest.TestCase):
    def check(self, function, *arrays):
        model, graph, outputs = converted(function, arrays[0])
        session = onnx_session(model)
        for feed in ({"x0:0": x} for x in arrays):
            for got, want in zip(run_session(session, model, feed), run_tensorflow(graph, outputs, feed), strict=True):
                assert_same(got, want)
        return model

    def test_ops_on_whole_strings_read_no_bytes(self):
        def function(x):
            words = tf.strings.split(x + " end")
            ids = looked_up(strings(b"a", b"end", b"\xff"), np.int64([5, 6, 7]), words.values, np.int64(0))
            pairs = tf.strings.reduce_join(tf.stack([x, x]), 0, separator="-")
            matches = tf.strings.regex_full_match(x, r"(?i).*\b(a|cat)+.*")
            return words.with_values(ids).to_tensor(), tf.unique(words.values), tf.equal(pairs, "-"), matches

        model = self.check(function, SENTENCES, noisy_strings(200), strings())
        self.assertEqual(model.warnings, [])
        self.assertLessEqual({"StringSplit", "StringConcat", "LabelEncoder", "RegexFullMatch"}, op_types(model))

    def test_every_byte_is_read_with_a_warning(self):
        every = bytes(range(256))
        model = self.check(lambda x: (tf.strings.upper(x), tf.strings.length(x)), strings(every, b"", every[::-1]))
        self.assertRegex("".join(model.warnings), "StringUpper|StringLength.*exact but slow")

    def test_rows_of_strings_are_gathered_whole(self):
        self.check(
            lambda x: [tf.gather(x, [[1, 0]], axis=axis) for axis in range(3)], noisy_strings(24).reshape(2, 3, 4)
        )

    def test_tables_hold_any_int64(self):
        def function(x):
            names = looked_up(WIDE[1:], noisy_strings(9), x, b"none")
            return names, looked_up(WIDE[3:], WIDE[:2:-1], x, np.int64(2**40))

        model = self.check(function, WIDE, WIDE[:0])
        self.assertEqual(model.warnings, [])
        with self.assertRaisesRegex(ConversionError, "beyond 32 bits"):
            model.to_openvino()

    def test_numerals_have_all_64_bits(self):
        def function(x):
            unsigned = tf.as_string(tf.cast(x, tf.uint64), width=3)
            return unsigned, tf.as_string(x, width=22, fill="0"), tf.strings.to_number(tf.as_string(x), tf.int64)

        self.assertEqual(self.check(function, WIDE).warnings, [])

    def test_hashes_read_all_64_bits_and_ir_still_reads_32(self):
        def function(x):
            crossed = tf.sparse.cross_hashed([x[:, None], x[::-1, None]], 1000)
            return tf.strings.to_hash_bucket_fast(tf.as_string(x), 1000), crossed.values

        model, feed = self.check(function, WIDE), {"x0:0": np.int64([0, -1, 2**31 - 1, -(2**31)])}
        for got, want in zip(run_model(model, feed), run_onnx(model, feed), strict=True):
            assert_same(got, want)

    def test_hashes_have_any_number_of_buckets(self):
        self.check(lambda x: [tf.sparse.cross_hashed([x, x], count).values for count in (0, 2**40 + 1)], WIDE[:, None])

    def test_a_general_replacement_is_refused_by_name(self):
        with self.assertRaisesRegex(ConversionError, r"(?s)\(StaticRegexReplace\).*replaces the matches.*--input"):
            converted(lambda x: tf.strings.regex_replace(x, "(a)(b)", r"\2\1"), SENTENCES)
