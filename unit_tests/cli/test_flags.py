"""Every flag, on a real command line, judged by the IR's numbers."""

import contextlib
import io
import shlex
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import tensorflow as tf

from mo import convert_model
from mo.cli.convert_command import make_parser
from mo.cli.main import main
from mo.options.flags import FLAGS
from unit_tests.utils.onnx_runtime import onnx_session
from unit_tests.utils.oracle import assert_same, compile_model, floats, run_compiled, run_model

v1 = tf.compat.v1
X, W, K = floats(2, 64), floats(64, 32), np.float32(0.5)
PRODUCT = X @ W
Y = np.maximum(PRODUCT, 0) + K
Y_HALF = np.maximum(X @ W.astype(np.float16).astype(np.float32), 0) + K
FEED = {"x": X, "k": K, "product": PRODUCT, "data": X}
EXACT = "--compress_to_fp16=False"
EXTENSION = """
from mo.front.extractor import extractor

@extractor("Relu")
def doubled(b, node, x):
    return b.add(x, x)
"""

# The flags, the IR's inputs, and its outputs.
BOTH = {"x": "[?,64]", "k": "[]"}
PAIR = {"x": "[2,64]", "k": "[]"}
CONVERSIONS = [
    ("--input_model net.pb --framework tf --use_new_frontend", BOTH, [Y]),
    ("net.pbtxt --input_model_is_text --use_legacy_frontend", BOTH, [Y]),
    ("--input_meta_graph net.meta --output y", BOTH, [Y]),
    ("unfrozen.pb --input_checkpoint net --output y", BOTH, [Y]),
    ("--saved_model_dir saved --saved_model_tags serve,gpu", BOTH, [Y]),
    ("saved --signature inner", {"x": "[?,64]"}, [PRODUCT]),
    ("net.pb --input x[1..4,64],k", {"x": "[1..4,64]", "k": "[]"}, [Y]),
    ("net.pb --input x,k --input_shape [2,64],[]", PAIR, [Y]),
    ("net.pb --input product,k", {"product": "[?,32]", "k": "[]"}, [Y]),
    ("net.pb --input x,k->2.5", {"x": "[?,64]"}, [Y + 2]),
    ("net.pb --freeze_placeholder_with_value k->2.5", {"x": "[?,64]"}, [Y + 2]),
    ("net.pb --batch 2", PAIR, [Y]),
    ("net.pb --check", BOTH, [Y]),
    ("net.pb --transform LowLatency2[use_const_initializer=False]", BOTH, [Y]),
    ("net.pb --batch 2 --static_shape --fast_int8", PAIR, [Y]),
    ("net.pb --openvino_version 2023.3 --disable_workarounds block_pad_fusion", BOTH, [Y]),
    ("net.pb --output y,product:0", BOTH, [Y, PRODUCT]),
    ("net.pb --input_names x=data --output_names sum", {"data": "[?,64]", "k": "[]"}, [Y]),
    ("net.pb --extensions doubled.py", BOTH, [PRODUCT * 2 + K]),
    ("net.pb --tensorflow_custom_layer_libraries never_loaded.so", BOTH, [Y]),
    ("net.pb --disable_nhwc_to_nchw", BOTH, [Y]),
    *((f"net.pb --{flag.name}{'' if flag.is_switch else '=a'}", BOTH, [Y]) for flag in FLAGS.values() if flag.note),
]
PRECISIONS = {
    "net.pb": Y_HALF,
    "--compress_to_fp16 net.pb": Y_HALF,
    "net.pb --compress_to_fp16 false": Y,
    "net.pb --data_type FP16": Y_HALF,
    "net.pb --data_type float": Y,
}
ONNX = {  # the file, its opset, and the answer
    "net.pb --output_model o/a.onnx": ("o/a.onnx", 17, Y),
    "net.pb --onnx -o o": ("o/net.onnx", 17, Y),
    "net.pb --onnx_opset 21 --output_model o/b --compress_to_fp16": ("o/b.onnx", 21, Y_HALF),
}
PATHS = {"net.pb --output_dir a/b --model_name c": "a/b/c.xml", "net.pb --output_model d/e": "d/e.xml"}
# What is printed, and what is not.
MESSAGES = {
    "net.pb --silent": ("[ SUCCESS ] Generated IR version 11 model.", "INFO"),
    "net.pb --verbose": ("[ DEBUG ] --input_model net.pb", "Progress"),
    "net.pb --keep_shape_ops --log_level error": ("[ SUCCESS ] XML file: ", "WARNING"),
    "net.pb --progress --stream_output": ("Progress: Translating", "DEBUG"),
}
REFUSALS = {f"net.pb --{flag.name} a": flag.refusal for flag in FLAGS.values() if flag.refusal}
# The tests of preprocessing check the numbers for these.
PREPROCESSING = {
    *("mean_values", "scale_values", "scale", "reverse_input_channels", "layout", "source_layout", "target_layout")
}
# And those of detectors for these.
DETECTION = {
    *("detection_output", "transformations_config", "tensorflow_use_custom_operations_config"),
    "tensorflow_object_detection_api_pipeline_config",
}


def write_models():
    with tf.Graph().as_default() as graph, v1.Session() as session:
        x, k = v1.placeholder(tf.float32, [None, 64], "x"), v1.placeholder(tf.float32, [], "k")
        product = tf.matmul(x, v1.Variable(W, name="w"), name="product")
        y = tf.add(tf.nn.relu(product), k, "y")
        session.run(v1.global_variables_initializer())
        v1.train.Saver().save(session, "./net")
        Path("unfrozen.pb").write_bytes(graph.as_graph_def().SerializeToString())
        frozen = v1.graph_util.convert_variables_to_constants(session, graph.as_graph_def(), ["y"])
        signature = v1.saved_model.predict_signature_def
        signatures = {"serving_default": signature({"x": x, "k": k}, {"y": y})}
        signatures["inner"] = signature({"x": x}, {"product": product})
        builder = v1.saved_model.Builder("saved")
        builder.add_meta_graph_and_variables(session, ["serve", "gpu"], signatures)
        builder.save()
    Path("net.pb").write_bytes(frozen.SerializeToString())
    Path("net.pbtxt").write_text(str(frozen))
    Path("doubled.py").write_text(EXTENSION)


@contextlib.contextmanager
def printed():
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.redirect_stderr(text):
        yield text


class FlagsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        cls.enterClassContext(contextlib.chdir(folder))
        write_models()

    def mo(self, line, status=0):
        with printed() as text:
            self.assertEqual(main(shlex.split(line)), status, text.getvalue())
        return text.getvalue()

    def check(self, line, inputs=BOTH, outputs=(Y,)):
        text = self.mo(line)
        compiled = compile_model(text.partition("XML file: ")[2].splitlines()[0])
        shapes = {port.any_name.removesuffix(":0"): str(port.partial_shape) for port in compiled.inputs}
        self.assertEqual(shapes, inputs)
        feed = {name + port: array for name, array in FEED.items() for port in ("", ":0")}
        for got, want in zip(run_compiled(compiled, feed), outputs, strict=True):
            assert_same(got, want)
        return text

    def test_every_flag_is_tested(self):
        lines = [*(case[0] for case in CONVERSIONS), *PRECISIONS, *ONNX, *PATHS, *MESSAGES, *REFUSALS]
        parser = make_parser()
        used = PREPROCESSING | DETECTION
        used |= {name for line in lines for name, value in vars(parser.read(line.split())).items() if value}
        self.assertEqual({flag.name for flag in FLAGS.values() if flag.only != "python"} - used, set())

    def test_conversions(self):
        for number, (line, inputs, outputs) in enumerate(CONVERSIONS):
            with self.subTest(line):
                self.check(f"{line} {EXACT} -n case{number}", inputs, outputs)

    def test_precisions(self):
        for number, (line, want) in enumerate(PRECISIONS.items()):
            with self.subTest(line):
                self.check(f"{line} -n precision{number}", outputs=[want])

    def test_paths(self):
        for line, path in PATHS.items():
            self.assertIn(f"XML file: {Path(path).absolute()}\n", self.check(f"{line} {EXACT}"))

    def test_onnx(self):
        for line, (path, opset, want) in ONNX.items():
            self.assertIn(f"ONNX file: {Path(path).absolute()}\n", self.mo(line))
            proto = onnx.load(path)
            self.assertEqual([x.version for x in proto.opset_import], [opset])
            (got,) = onnx_session(proto).run(["y:0"], {f"{name}:0": np.asarray(FEED[name]) for name in BOTH})
            assert_same(got, want)
        self.assertIn("ends in .xml", self.mo("net.pb --onnx --output_model a.xml", 2))
        self.assertIn("from 17 on", self.mo("net.pb --onnx_opset 16", 1))

    def test_messages(self):
        for number, (line, (shown, hidden)) in enumerate(MESSAGES.items()):
            text = self.check(f"{line} {EXACT} -n message{number}")
            self.assertIn(shown, text)
            self.assertNotIn(hidden, text)

    def test_refusals_give_the_way_out(self):
        for line, way_out in REFUSALS.items():
            self.assertIn(way_out, self.mo(f"{line} -n refused", 1))
        self.assertFalse(Path("refused.xml").exists())

    def test_exit_statuses(self):
        failures = ["gone.pb", "--compress_to_fp16 gone.pb", "net.pb --input x[", "saved --saved_model_tags train"]
        misuses = ["", "net.pb --frobnicate", "net.pb -b x", "net.pb --output_model a -o b"]
        for status, lines in (1, failures), (2, misuses):
            for line in lines:
                self.assertRegex(self.mo(line, status), r"^\[ ERROR \] ")

    def test_what_convert_model_prints(self):
        cases = [
            ({}, r"\A\Z"),
            ({"silent": True}, r"\A\Z"),
            ({"silent": False}, "input_model: net.pb"),
            ({"log_level": "INFO"}, r"\A\[ INFO \] Input: "),
            ({"progress": True}, r"\AProgress: "),
        ]
        for flags, pattern in cases:
            with printed() as text:
                convert_model("net.pb", **flags)
            self.assertRegex(text.getvalue(), pattern)

    def test_log_level_quietens_the_warnings_of_convert_model(self):
        with self.assertLogs("mo", "WARNING"):
            convert_model("net.pb", keep_shape_ops=True)
        with self.assertNoLogs("mo"):
            self.assertTrue(convert_model("net.pb", keep_shape_ops=True, log_level="ERROR").warnings)

    def test_a_nested_example(self):
        function = tf.function(lambda parts, k: tf.nn.relu(parts["x"] @ parts["w"][0]) + k)
        model = convert_model(function, example_input=({"x": X, "w": [W]}, K))
        by_shape = {array.shape: array for array in (X, W, K)}
        assert_same(run_model(model, {port.name: by_shape[tuple(port.shape)] for port in model.inputs})[0], Y)
