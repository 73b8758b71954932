import os
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mo.back.files import recover, replacing

ROOT = Path(__file__).parents[2]

# Writes to each folder in a child that is killed before its nth rename.
KILLED = """
import itertools, os, signal, sys, filelock
from pathlib import Path
from unit_tests.back.test_files import write

def replace(*paths, calls=itertools.count(), original=os.replace):
    if next(calls) == step:
        os.kill(os.getpid(), signal.SIGKILL)
    original(*paths)

os.replace = replace
for step, folder in enumerate(sys.argv[1:]):
    if not os.fork():
        write(Path(folder), "new")
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def write(folder, text, name="m", meanwhile=lambda: None):
    with replacing(folder / f"{name}.xml", "") as drafts:
        (drafts / f"{name}.bin").write_text(text)
        meanwhile()
        (drafts / f"{name}.xml").write_text(text)


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


class ReplacingTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    @unittest.skipIf(sys.platform == "win32", "needs fork")
    def test_a_kill_at_any_rename_mixes_nothing_and_the_next_writer_tidies_up(self):
        outcomes = ["old", "old", "old", "new", "new"]
        folders = [self.folder / str(step) for step in range(len(outcomes) + 1)]
        for folder in folders:
            write(folder, "old")
        statuses = subprocess.check_output([sys.executable, "-c", KILLED, *folders], cwd=ROOT).split()
        self.assertEqual(list(map(int, statuses)), [-signal.SIGKILL] * len(outcomes) + [0])
        for folder, text in zip(folders, [*outcomes, "new"], strict=True):
            left = contents(folder)
            if "m.xml" in left:
                self.assertEqual(left["m.xml"], left["m.bin"])
            write(folder, "other", "n")
            self.assertEqual(contents(folder), {"m.xml": text, "m.bin": text, "n.xml": "other", "n.bin": "other"})

    def test_recovery_overwrites_nothing_and_follows_no_link(self):
        write(self.folder / ".mo-draft-1" / "old", "stranded")
        write(elsewhere := self.folder / "elsewhere", "private", "p")
        (self.folder / ".mo-draft-2").mkdir()
        (self.folder / ".mo-draft-2" / "old").symlink_to(elsewhere)
        (self.folder / "m.bin").write_text("by hand")
        recover(self.folder)
        self.assertEqual(contents(self.folder), {"m.bin": "by hand", "elsewhere": False, ".mo-draft-2": False})

    def test_a_writer_leaves_the_drafts_of_a_living_one(self):
        write(self.folder, "slow", meanwhile=lambda: write(self.folder, "quick"))
        self.assertEqual(contents(self.folder), {"m.xml": "slow", "m.bin": "slow"})

    def test_rivals_take_turns(self):
        def see_a_whole_model():
            self.assertEqual((self.folder / "m.xml").read_text(), (self.folder / "m.bin").read_text())

        def rival(number):
            with replacing(self.folder / "m.xml", "", see_a_whole_model) as drafts:
                for name in "m.xml", "m.bin":
                    (drafts / name).write_text(str(number))

        write(self.folder, "first")
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(rival, range(40)))
        see_a_whole_model()
        self.assertEqual(sorted(os.listdir(self.folder)), ["m.bin", "m.xml"])
