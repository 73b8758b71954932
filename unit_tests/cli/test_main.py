import configparser
import contextlib
import io
import os
import select
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np

import mo
from mo import progress
from mo.cli.main import main
from unit_tests.utils.graph_defs import FLOAT, const, graph_def, node, placeholder

ROOT = Path(__file__).parents[2]
WEIGHTS = np.linspace(-1, 1, 64 * 32, dtype=np.float32).reshape(64, 32)


def dense(weights=WEIGHTS):
    return graph_def(placeholder("x", [-1, 64]), const("w", weights), node("y", "MatMul", "x", "w", T=FLOAT))


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(mock.patch.dict(os.environ, MO_TRACEBACK=""))
        self.write("net.pb", dense())

    def write(self, name, graph):
        (self.folder / name).write_bytes(graph.SerializeToString())

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def mo(self, *flags):
        """The exit status, and what was printed on stdout and stderr."""
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
            return main(flags), out.getvalue(), err.getvalue()

    def python(self, *arguments, **environment):
        environment = os.environ | {"PYTHONPATH": str(ROOT)} | environment
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


class StartTest(CommandTest):
    def test_the_three_ways_to_start_give_the_same_bytes_and_statuses(self):
        config = configparser.ConfigParser()
        config.read(ROOT / "setup.cfg", "utf-8")
        target = config["options.entry_points"]["console_scripts"].partition("mo = ")[2].split()[0]
        script = f"import pkgutil, sys; sys.exit(pkgutil.resolve_name({target!r})())"
        Path("extensions.py").write_text("raise SystemExit('this file is not ours')")
        written = set()
        for seed, start in enumerate([["-m", "mo"], [str(ROOT / "mo.py")], ["-c", script]]):
            done = self.python(*start, "--input_model", "net.pb", "-o", str(seed), PYTHONHASHSEED=str(seed))
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            written.add(tuple(Path(str(seed), name).read_bytes() for name in ("net.xml", "net.bin")))
            self.assertEqual(self.python(*start, "--input_model", "gone.pb").returncode, 1)
        self.assertEqual(len(written), 1)

    def test_converting_imports_neither_framework(self):
        example = str(ROOT / "examples" / "shapes.pb")
        done = self.python("-X", "importtime", "-m", "mo", "--input_model", example)
        imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
        self.assertEqual(done.returncode, 0, done.stderr[-500:])
        self.assertEqual(imported & {"numpy", "tensorflow", "keras", "openvino"}, {"numpy"})

    def test_a_plain_conversion_imports_nothing_that_only_other_models_or_flags_need(self):
        script = "import sys; from mo.cli.main import main; main(); print(*sys.modules)"
        imported = self.python("-c", script, "net.pb", "--compress_to_fp16=False").stdout.split()
        unwanted = (
            *("flatbuffers", "ml_dtypes", "google_crc32c", "mo.tools", "mo.back.compression"),
            *("mo.back.ir.reader", "mo.front.tflite", "mo.front.tf.checkpoint", "mo.front.tf.proto.text"),
            *("mo.front.tf.io.cut_search", "mo.front.tf.io.images", "mo.front.tf.io.records"),
            *("mo.middle.fuse.rnn", "mo.middle.fuse.nms", "mo.middle.lower.linear_quantization"),
            *("mo.middle.simplify.vectorization", "mo.extensions.front.tf.signal"),
        )
        self.assertIn("mo.back.ir.writer", imported)
        self.assertEqual([name for name in imported if name.startswith(unwanted)], [])

    def test_the_temporary_files_of_an_archive_are_removed_on_exit(self):
        with zipfile.ZipFile("net.zip", "w") as archive:
            archive.write("net.pb")
        Path("temporary").mkdir()
        done = self.python("-m", "mo", "net.zip", TMPDIR=str(self.folder / "temporary"), PYTHONUNBUFFERED="")
        self.assertEqual((done.returncode, os.listdir("temporary")), (0, []))
        self.assertIn("BIN file", done.stdout)

    def test_the_process_is_set_up_before_numpy_starts_its_threads(self):
        self.assertEqual(self.python("-c", "import sys, mo.cli.main; print('numpy' in sys.modules)").stdout, "False\n")

    def test_version(self):
        with contextlib.redirect_stdout(io.StringIO()) as out, self.assertRaises(SystemExit) as caught:
            main(["--version"])
        self.assertEqual((caught.exception.code, out.getvalue()), (0, f"mo {mo.__version__}\n"))

    def test_a_name_that_the_terminal_cannot_show_is_escaped(self):
        self.write("named.pb", graph_def(placeholder("x", [1]), node("größe\x1b", "Relu", "x")))
        done = self.python("-m", "mo", "--input_model", "named.pb", "--output", "größ", PYTHONIOENCODING="ascii")
        self.assertIn(r"Did you mean 'gr\xf6\xdfe\x1b'", done.stderr)


class SuccessTest(CommandTest):
    def test_the_summary_gives_the_ends_and_the_paths(self):
        status, out, err = self.mo("--input_model", "net.pb", "-o", "a/b", "-n", "v1.2")
        self.assertEqual((status, err), (0, ""))
        self.assertRegex(out, r"Input: +x:0 +f32\[\?,64\]\n.*Output: +y:0 +f32\[\?,32\]")
        for name in "v1.2.xml", "v1.2.bin":
            self.assertIn(str(self.folder / "a" / "b" / name), out)
            self.assertTrue((self.folder / "a" / "b" / name).is_file())

    def test_input_sets_the_shape(self):
        self.assertIn("f32[5,32]", self.mo("--input_model", "net.pb", "--input", "x[5,64]")[1])

    def test_weights_are_fp16_unless_that_is_turned_off(self):
        for flags, width in ([], 2), (["--compress_to_fp16"], 2), (["--compress_to_fp16=False"], 4):
            out = self.mo("--input_model", "net.pb", *flags)[1]
            self.assertEqual(Path("net.bin").stat().st_size, WEIGHTS.size * width)
            self.assertEqual("compressed to FP16" in out, width == 2)

    def test_the_summary_counts_the_compressed_weights_and_the_bytes(self):
        self.assertRegex(self.mo("net.pb")[1], "1 of 1 large weight tensors compressed to FP16, saving 4,096 bytes")
        self.write("huge.pb", dense(WEIGHTS * 1e6))
        self.assertRegex(self.mo("--input_model", "huge.pb")[1], "0 of 1 large weight tensors")

    def test_warnings_go_to_stderr(self):
        self.write("old.pb", graph_def(placeholder("x", []), node("y", "Relu", "x"), producer=0))
        status, _, err = self.mo("--input_model", "old.pb")
        self.assertEqual(status, 0)
        self.assertIn("[ WARNING ] Node 'x'", err)


class FailureTest(CommandTest):
    def assert_fails(self, pattern, *flags, expected=1):
        before = self.files()
        status, out, err = self.mo("-n", "net", *flags)
        self.assertEqual((status, out), (expected, ""))
        self.assertRegex(err, rf"(?s)^\[ ERROR \] .*{pattern}")
        self.assertEqual(self.files(), before)

    def setUp(self):
        super().setUp()
        Path("net.xml").write_text("earlier graph")
        Path("net.bin").write_text("earlier weights")

    def test_bad_models(self):
        Path("empty.pb").touch()
        Path("cut.pb").write_bytes(Path("net.pb").read_bytes()[:5000])
        self.write("custom.pb", graph_def(placeholder("x", [1]), node("y", "Foo", "x")))
        for name, pattern in {"gone": "Cannot read", "empty": "empty", "cut": "cut short", "custom": "Foo"}.items():
            self.assert_fails(pattern, "--input_model", f"{name}.pb")

    def test_bad_flags(self):
        self.assert_fails("--input_model", expected=2)
        for flag, pattern in {"--frobnicate": "--frobnicate", "--compress_to_fp16=maybe": "'maybe'"}.items():
            self.assert_fails(pattern, "--input_model", "net.pb", flag, expected=2)
        cases = {
            "--input=x[a]": "'a' is not a dimension",
            "--input=x[1,3]": r"Node 'y' \(MatMul\)",
            "--output=z": "'z'",
            "--output_dir=net.pb": "Cannot write",
        }
        for flag, pattern in cases.items():
            self.assert_fails(pattern, "--input_model", "net.pb", flag)

    def test_faults_while_writing(self):
        faults = {
            "No space": OSError(28, "No space left on device"),
            "Interrupted": KeyboardInterrupt(),
            "Out of memory": MemoryError(),
            "Internal error.*MO_TRACEBACK": RuntimeError("a bug"),
        }
        for pattern, fault in faults.items():
            with mock.patch("mo.model.write_ir", side_effect=fault):
                self.assert_fails(pattern, "--input_model", "net.pb")

    def test_a_traceback_can_be_asked_for(self):
        os.environ["MO_TRACEBACK"] = "1"
        with mock.patch("mo.model.write_ir", side_effect=RuntimeError), self.assertRaises(RuntimeError):
            self.mo("--input_model", "net.pb")


@mock.patch.object(progress, "_QUIET_SECONDS", 0)
class ProgressTest(CommandTest):
    @unittest.skipUnless(hasattr(os, "openpty"), "needs a pseudo-terminal")
    def test_a_terminal_gets_a_bar_that_is_wiped_at_the_end(self):
        screen, line = os.openpty()
        self.addCleanup(os.close, screen)
        with open(line, "w") as tty:
            with contextlib.redirect_stderr(tty), contextlib.redirect_stdout(io.StringIO()):
                self.assertEqual(main(["--input_model", "net.pb"]), 0)
            print("END", end="", file=tty, flush=True)
            shown = b""
            while not shown.endswith(b"END") and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
        self.assertRegex(shown.decode(), r"^\rTranslating +\[[# ]+\] +\d+%.*\r +\rEND$")

    def test_a_pipe_gets_none(self):
        self.assertEqual(self.mo("--input_model", "net.pb")[2], "")
