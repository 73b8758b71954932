import shlex
import unittest

import tensorflow as tf

import mo

v1 = tf.compat.v1


class AvoidingCutTest(unittest.TestCase):
    def advice(self, function, dtype=tf.string, shape=()):
        """The refusal, and the flags that it names, which are checked to convert."""
        with tf.Graph().as_default() as graph:
            tf.identity(function(v1.placeholder(dtype, shape, "x")), "y")
        with self.assertRaises(mo.ConversionError) as caught:
            mo.convert_model(graph.as_graph_def(), output="y")
        message = str(caught.exception)
        words = shlex.split(message.partition("the rest with: ")[2])
        flags = {flag.removeprefix("--"): names for flag, names in zip(words[::2], words[1::2], strict=True)}
        if flags:
            shaped = {"input": flags["input"] + "[2,2,3]"} if "input" in flags else {}
            mo.convert_model(graph.as_graph_def(), **{"output": "y"} | flags | shaped)
        return message, flags

    def test_a_decoder_is_cut_after(self):
        message, flags = self.advice(lambda x: tf.cast(tf.io.decode_jpeg(x, 3, ratio=2, name="image"), tf.float32) * 2)
        self.assertIn("just decoded, in full", message)
        self.assertEqual(flags, {"input": "image:0"})

    def test_a_decoder_inside_a_branch(self):
        def either(x):
            return tf.cond(tf.equal(x, "a"), lambda: tf.io.decode_png(x), lambda: tf.io.decode_jpeg(x), name="pick") + 1

        self.assertEqual(self.advice(either)[1], {"input": "pick:0"})

    def test_text_is_cut_where_it_becomes_numbers(self):
        def embed(x):
            words = tf.reshape(tf.io.read_file(x), [-1])
            return tf.cast(tf.fingerprint(words, name="ids"), tf.float32) * 2

        message, flags = self.advice(embed)
        self.assertRegex(message, "(?s)of the hashes.*read files")
        self.assertEqual(flags, {"input": "ids:0"})

    def test_a_callback_at_the_end_is_cut_before(self):
        message, flags = self.advice(lambda x: v1.py_func(abs, [tf.nn.relu(x, "r")], tf.float32), tf.float32)
        self.assertIn("Python", message)
        self.assertEqual(flags, {"output": "r:0"})

    def test_both_ends(self):
        _, flags = self.advice(lambda x: tf.io.encode_png(tf.add(tf.io.decode_bmp(x, name="image"), 1, "brighter")))
        self.assertEqual(flags, {"input": "image:0", "output": "brighter:0"})

    def test_no_cut_is_named_if_nothing_would_be_left(self):
        self.assertEqual(self.advice(lambda x: tf.fingerprint(x), shape=[1])[1], {})
