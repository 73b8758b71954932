import base64
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.front.tf.graph.input_ops import IMAGE_DECODERS
from unit_tests.utils.oracle import assert_same, ints, run_model, run_tensorflow

v1, io = tf.compat.v1, tf.io


def small(image):
    return tf.image.resize(tf.ensure_shape(image, [None, None, None]), [2, 3])


def mapped(decode):
    return lambda files: tf.map_fn(lambda x: small(decode(x)), files, fn_output_signature=tf.float32)


def rgb(file):
    return io.decode_jpeg(file, 3)


def graph_of(function, shape):
    with tf.Graph().as_default() as graph:
        tf.identity(function(v1.placeholder(tf.string, shape, "file")), "y")
    return graph


class ImagesTest(unittest.TestCase):
    def compare(self, function, shape, batch, channels=3, dtype=np.uint8, wrap=bytes):
        """The IR on pixels gives what TensorFlow gives on their files."""
        graph = graph_of(function, shape)
        pixels = ints(*batch, 4, 5, channels, low=0, high=np.iinfo(dtype).max, dtype=dtype)
        files = [wrap(io.encode_png(image).numpy()) for image in pixels.reshape(-1, 4, 5, channels)]
        model = mo.convert_model(graph.as_graph_def(), output="y")
        (port,) = model.inputs
        self.assertEqual((port.name, port.dtype, len(port.shape)), ("file:0", dtype, pixels.ndim))
        self.assertIn("must decode the files", model.warnings[0])
        want = run_tensorflow(graph, "y:0", {"file:0": np.array(files, object).reshape(batch)})
        assert_same(run_model(model, {"file:0": pixels})[0], want)
        return graph.as_graph_def()

    def test_each_decoder(self):
        self.compare(rgb, [], ())
        self.compare(lambda x: io.decode_png(x, 1, tf.uint16), [], (), 1, np.uint16)
        self.compare(lambda x: io.decode_image(x, 3, tf.float32), None, ())
        for graph in (
            self.compare(io.decode_png, [], (), 4),
            self.compare(mapped(lambda x: rgb(io.decode_base64(x))), [None], (2,), wrap=base64.urlsafe_b64encode),
        ):
            self.assertTrue(mo.check(graph, output="y")["agrees"])

    test_each_decoder.covered_ops = (*IMAGE_DECODERS, "DecodeBase64")

    def test_ways_to_reach_one_file(self):
        self.compare(lambda x: rgb(tf.reshape(x, [])), [1], (1,))
        self.compare(lambda x: rgb(tf.squeeze(x)), [None], (1,))
        self.compare(lambda x: rgb(x[1]), [None], (3,))
        self.compare(lambda x: tf.stack([rgb(file) for file in tf.unstack(x)]), [2], (2,))
        self.compare(mapped(lambda x: rgb(x[0])), [None, 1], (2, 1))
        self.compare(lambda x: mapped(rgb)(tf.reshape(x, [-1])), [None, 1], (2, 1))
        self.compare(mapped(tf.function(rgb)), None, (2,))

    def test_tensorflow_1_s_map_fn(self):
        v1.disable_control_flow_v2()
        self.addCleanup(v1.enable_control_flow_v2)
        self.assertTrue(mo.check(self.compare(mapped(rgb), [None], (3,)), output="y")["agrees"])

    def test_other_uses_are_refused(self):
        cases = {
            "compared": (lambda x: tf.where(tf.equal(x, ""), 0.0, small(rgb(x))), []),
            "counted": (lambda x: mapped(rgb)(x) * tf.cast(tf.size(x), tf.float32), [None]),
            "last dimension": (lambda x: mapped(rgb)(x) * tf.cast(tf.shape(x)[-1], tf.float32), [None]),
            "last axis": (lambda x: mapped(rgb)(x[..., 0]) + 1, [None, 2]),
            "compared in the loop": (
                lambda x: mapped(lambda x: rgb(x) * tf.cast(tf.equal(x, ""), tf.uint8))(x) + 1,
                [None],
            ),
            "two channel counts": (lambda x: rgb(x) + io.decode_png(x, 1), []),
            "ratio": (lambda x: io.decode_jpeg(x, 3, ratio=2) + 1, []),
            "crop": (lambda x: io.decode_and_crop_jpeg(x, [0, 0, 2, 2], 3) + 1, []),
        }
        for name, (function, shape) in cases.items():
            with self.subTest(name), self.assertRaisesRegex(mo.ConversionError, "(?s)Decode.*Jpeg.*--input"):
                mo.convert_model(graph_of(function, shape).as_graph_def(), output="y")
        with self.assertRaisesRegex(mo.ConversionError, "just decoded"):
            mo.convert_model(graph_of(rgb, []).as_graph_def(), output="y,file")

    def test_a_given_shape_is_that_of_the_pixels(self):
        graph = graph_of(mapped(rgb), [None]).as_graph_def()
        self.assertEqual(mo.convert_model(graph, input="file[2,8,8,?]", output="y").inputs[0].shape, (2, 8, 8, 3))
        self.assertEqual(mo.inspect(graph, output="y")["inputs"][0]["shape"], [None, None, None, 3])
        for shape in "[2]", "[2,8,8,4]":
            with self.assertRaisesRegex(mo.ConversionError, "takes decoded pixels"):
                mo.convert_model(graph, input=f"file{shape}", output="y")

    def test_batch_leaves_a_single_image_alone(self):
        for function, shape, expected in (rgb, [], (None, None, 3)), (mapped(rgb), [None], (2, None, None, 3)):
            model = mo.convert_model(graph_of(function, shape).as_graph_def(), batch=2, output="y")
            self.assertEqual(model.inputs[0].shape, expected)

    def test_preprocessing_applies_to_the_pixels(self):
        graph = graph_of(mapped(rgb), [None]).as_graph_def()
        self.assertTrue(mo.check(graph, output="y", reverse_input_channels=True)["agrees"])

    def test_an_image_file_can_be_checked(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "image.png")
            path.write_bytes(io.encode_png(ints(6, 7, 3, low=0, high=255, dtype=np.uint8)).numpy())
            graph = graph_of(mapped(rgb), [None]).as_graph_def()
            summary = mo.testcase(graph, Path(folder, "case"), input_data=path, output="y")
            self.assertEqual(summary["data_sets"][0]["inputs"][0]["shape"], [1, 6, 7, 3])
            self.assertTrue(mo.check(Path(folder, "case"))["agrees"])
