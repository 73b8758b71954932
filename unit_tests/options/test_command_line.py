"""How flags may be spelt on the command line."""

import contextlib
import tempfile
import unittest
from pathlib import Path

from mo.cli.convert_command import make_parser, output_path
from mo.cli.parser import conversion_options
from mo.cli.terminal import UsageError
from mo.options.flags import FLAGS

FLAGS_OF_2024 = """
    help version framework model_name output_dir freeze_placeholder_with_value static_shape use_new_frontend
    use_legacy_frontend input_model input output input_shape batch mean_values scale_values scale
    reverse_input_channels source_layout target_layout layout compress_to_fp16 extensions transform
    transformations_config silent log_level progress stream_output share_weights input_model_is_text input_checkpoint
    input_meta_graph saved_model_dir saved_model_tags tensorflow_custom_operations_config_update
    tensorflow_object_detection_api_pipeline_config tensorboard_logdir tensorflow_custom_layer_libraries
"""
PARSER = make_parser()


def options(line):
    return conversion_options(PARSER.read(line.split()))


class SpellingTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))

    def test_short_forms(self):
        short = {"m": "input_model", "w": "input_model", "o": "output_dir", "n": "model_name", "b": "batch"}
        for letters, name in (short | {"s": "scale", "ms": "mean_values"}).items():
            self.assertEqual(getattr(PARSER.read([f"-{letters}", "2"]), name), "2")

    def test_every_prefix_that_was_unique_in_2024(self):
        names = FLAGS_OF_2024.split()
        for name in names[2:]:
            for prefix in (name[:length] for length in range(1, len(name) + 1)):
                if prefix == name or sum(other.startswith(prefix) for other in names) == 1:
                    for words in [f"--{prefix}", "2"], [f"--{prefix}=2"]:
                        self.assertEqual(getattr(PARSER.read(words), name), "2", prefix)

    def test_booleans(self):
        for ending, want in {"": True, " TRUE": True, "=True": True, " false": False, "=False": False}.items():
            for name in "compress_to_fp16", "reverse_input_channels", "static_shape":
                for line in f"net.pb --{name}{ending}", f"--{name}{ending} net.pb":
                    read = options(line)
                    self.assertEqual((read.input_model, getattr(read, name)), ("net.pb", want), line)

    def test_a_folder_named_like_a_boolean(self):
        Path("0").mkdir()
        self.assertEqual(options("--compress_to_fp16 0"), options("0"))
        self.assertFalse(options("--compress_to_fp16 0 --static_shape net.pb").compress_to_fp16)

    def test_where_the_ir_goes(self):
        Path("there").mkdir()
        cases = {
            "a/net.v1.pb": "net.v1.xml",
            "a/export/": "export.xml",
            "--saved_model_dir a/export": "saved_model.xml",
            "net.pb -o a -n b": "a/b.xml",
            "net.pb --output_model a/b.v1": "a/b.v1.xml",
            "net.pb --output_model b.xml": "b.xml",
            "net.pb --output_model new/": "new/net.xml",
            "net.pb --output_model there": "there/net.xml",
        }
        for line, path in cases.items():
            self.assertEqual(output_path(PARSER.read(line.split()), options(line).input_model), Path(path).absolute())

    def test_usage_errors(self):
        cases = {
            "--silent": "No model",
            "a.pb -m b.pb": "More than one",
            "a.pb --input_m b": "Ambiguous",
            "a.pb --batch": "expected one",
            "a.pb --batch 0": "positive",
            "a.pb --silent maybe": "neither",
            "a.pb --outptu y": "Did you mean '--output'",
        }
        for line, pattern in cases.items():
            with self.subTest(line), self.assertRaisesRegex(UsageError, pattern):
                options(line)

    def test_the_help_lists_every_flag(self):
        shown = PARSER.format_help()
        self.assertEqual([name for name in FLAGS if f"--{name}" not in shown], ["example_input"])
