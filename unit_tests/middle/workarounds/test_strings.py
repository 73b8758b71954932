"""Valid graphs of strings that the CPU plugin fails on unless they are rewritten."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import strings
from unit_tests.utils.oracle import assert_same, run_model
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of

WORDS = np.array([b"a", b"", b"bc"], object)


class StringsTest(WorkaroundTest):
    @regression_test_of(strings.pad_single_row_string_table)
    def test_a_table_of_one_row(self):
        self.check(lambda index: tf.gather(WORDS, tf.strings.length(tf.gather(WORDS[2:], index))), 0)

    def test_several_views_of_one_tensor(self):
        def function(ids):
            words = tf.gather(WORDS, ids)
            views = tf.reshape(words, [-1, 1]), words[None, None], tf.reshape(words, [1, -1])
            return [*views, tf.strings.length(words)]

        self.check(function, np.int32([[2, 0], [1, 2]]))
        self.check(function, 2)

    @regression_test_of(strings.rearrange_strings_by_gather)
    def test_an_output_of_a_shape_that_an_input_gives(self):
        self.check(lambda ids, shape: tf.reshape(tf.gather(WORDS, ids), shape), [2, 0], [1, -1], dynamic=[[2], [2]])

    def test_an_empty_batch_after_a_full_one(self):
        self.check(lambda x: tf.equal(x, x[::-1]), WORDS, also=[[WORDS[:0]]])

    def test_a_slice_that_a_reshape_makes_empty(self):
        model = self.check(lambda x: x[1:], WORDS[:, None]).reshape({"x0": [1, 1]})
        assert_same(run_model(model, {"x0:0": WORDS[:1, None]})[0], WORDS[:0, None])
