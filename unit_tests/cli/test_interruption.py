"""Real signals, streams and a limit on file size, in a process of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

from unit_tests.utils.graph_defs import const, graph_def, node, placeholder

ROOT = Path(__file__).parents[2]
EARLIER = {"net.xml": b"earlier graph", "net.bin": b"earlier weights"}

# Signals the process as soon as the given call has returned for the first time.
SIGNAL_AFTER = """
import os, shutil, signal, mo.model
signal.signal(signal.{signal}, signal.SIG_DFL)  # a background job may inherit it ignored
original = {call}
def signalling(*args, **keywords):
    {call} = original
    original(*args, **keywords)
    signal.raise_signal(signal.{signal})
{call} = signalling
"""


@unittest.skipIf(sys.platform == "win32", "needs POSIX signals and limits")
class InterruptionTest(unittest.TestCase):
    def run_mo(self, preamble="", redirection="", words=("net.pb",)):
        """The finished process, and the files that are new or different."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        weights = const("w", np.arange(50_000, dtype=np.float32))
        graph = graph_def(placeholder("x", [50_000]), weights, node("y", "Mul", "x", "w"))
        files = {**EARLIER, "net.pb": graph.SerializeToString()}
        for name, content in files.items():
            (folder / name).write_bytes(content)
        script = f"import sys\nsys.path.insert(0, {str(ROOT)!r})\n{preamble}\nfrom mo.cli.main import run\nrun()"
        command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-c", script, *words]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        after = {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}
        return result, {name for name, _ in after.items() ^ files.items()}

    def assert_nothing_changes(self, preamble, message):
        result, changed = self.run_mo(preamble)
        self.assertEqual((result.returncode, changed), (1, set()))
        self.assertRegex(result.stderr, rf"\[ ERROR \] {message}")

    def test_a_signal_while_writing_or_between_the_renames(self):
        for signal, call in ("SIGINT", "os.replace"), ("SIGTERM", "mo.model.write_ir"), ("SIGHUP", "os.replace"):
            with self.subTest(signal=signal, call=call):
                self.assert_nothing_changes(SIGNAL_AFTER.format(call=call, signal=signal), "Interrupted. Earlier")

    def test_a_signal_after_the_renames(self):
        preamble = SIGNAL_AFTER.format(call="shutil.rmtree", signal="SIGTERM")
        for words, status in (["net.pb"], 0), (["net.pb", "--check"], 1):
            result, changed = self.run_mo(preamble, words=words)
            self.assertEqual((result.returncode, changed), (status, set(EARLIER)))
            self.assertRegex(result.stderr, "Interrupted after writing .*net.xml")

    @unittest.skipUnless(sys.platform == "linux", "needs /dev/full")
    def test_closed_or_full_streams(self):
        for redirection in ">&- 2>&-", ">/dev/full 2>/dev/full":
            result, changed = self.run_mo(redirection=redirection, words=["net.pb", "--progress"])
            self.assertEqual((result.returncode, changed), (0, set(EARLIER)), redirection)
        result, _ = self.run_mo(redirection=">/dev/full", words=["inspect", "net.pb"])
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stderr, "[ ERROR ] Cannot write to standard output: No space left on device.\n")

    def test_no_room_for_the_weights(self):
        limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
        self.assert_nothing_changes(limit, "Cannot write")
