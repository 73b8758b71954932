import numpy as np
import tensorflow as tf

from mo.middle.workarounds import string_encoding
from unit_tests.utils.oracle import OracleTest
from unit_tests.utils.workarounds import regression_test_of

WORDS = np.array([b"a", b"", b"b\0c", b"\xff" * 40], object)


class ControlFlowTest(OracleTest):
    @regression_test_of(string_encoding.pass_strings_as_bytes)
    def test_carried_and_invariant_strings(self):
        def function(count, x):
            def body(i, grown, last):
                return i + 1, tf.concat([grown[::-1], [last], x], 0), x[i % 2]

            shapes = [tf.TensorShape(shape) for shape in ([], [None], [])]
            return tf.while_loop(lambda i, *_: i < count, body, [0, x[:0], tf.constant("start")], shapes)[1:]

        self.check(function, 3, WORDS, also=[(0, WORDS), (1, WORDS[:2]), (0, WORDS[:0]), (2, WORDS)])

    def test_a_condition_on_strings(self):
        def function(x):
            return tf.while_loop(lambda _, word: tf.not_equal(word, ""), lambda i, _: (i + 1, x[i + 1]), [0, x[0]])

        self.check(function, WORDS[::-1], also=[(WORDS[1:],), (WORDS,)])

    def test_branches(self):
        def function(flag, x):
            return tf.cond(flag, lambda: (x[::-1], tf.constant("yes")), lambda: (tf.constant(["no", "never"]), x[0]))

        self.check(function, True, WORDS, also=[(False, WORDS), (True, WORDS[:2]), (True, WORDS[:0]), (False, WORDS)])


class ListTest(OracleTest):
    @regression_test_of(string_encoding.move_strings_by_position)
    def test_map_fn_with_a_branch(self):
        def function(x):
            return tf.map_fn(lambda word: tf.cond(tf.equal(word, ""), lambda: tf.constant("empty"), lambda: word), x)

        self.check(function, WORDS, also=[(WORDS[:0],), (WORDS[1:2],), (WORDS,)])

    def test_map_fn_over_rows(self):
        self.check(lambda x: tf.map_fn(lambda row: row[::-1], x), WORDS.reshape(2, 2), also=[(WORDS.reshape(1, 4),)])

    def test_a_list_that_grows(self):
        def function(x):
            words = tf.TensorArray(tf.string, 0, dynamic_size=True, element_shape=[])
            step = lambda i, words: (i + 1, words.write(2 * i, x[i]))
            return tf.while_loop(lambda i, _: i < tf.size(x), step, [0, words])[1].stack()

        self.check(function, WORDS, also=[(WORDS[:0],), (WORDS[:1],)])

    def test_scatter_split_and_concat(self):
        def function(x):
            scattered = tf.TensorArray(tf.string, 5, element_shape=[]).scatter([3, 0, 1, 4], x)
            parts = tf.TensorArray(tf.string, 2, infer_shape=False).split(x, [1, 3])
            return scattered.stack(), scattered.read(3), parts.read(1), parts.write(0, x).concat()

        self.check(function, WORDS)
