import unittest

import numpy as np

from mo.errors import ModelError
from mo.front.tf.checkpoint.locate import open_checkpoint
from unit_tests.utils.checkpoints import save, temporary_folder


class LocateTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(self)

    def save(self, name, step, v1=False):
        save(self.folder / name, ("step", "", np.int32(step)), v1=v1)

    def step(self, name=""):
        return open_checkpoint(self.folder / name).read("step")

    def test_prefix_file_or_folder(self):
        self.save("m.ckpt-5", 5)
        for name in "m.ckpt-5", "m.ckpt-5.index", "m.ckpt-5.meta", "m.ckpt-5.data-00000-of-00001", "":
            self.assertEqual(self.step(name), 5)

    def test_v1(self):
        self.save("m-00000-of-00001", 5, v1=True)
        for name in "m", "m-00000-of-00001", "m-?????-of-00001", "":
            self.assertEqual(self.step(name), 5)

    def test_a_saved_models_folder(self):
        self.save("variables/variables", 5)
        self.assertEqual(self.step(), 5)

    def test_the_state_file_chooses_though_the_folder_has_moved(self):
        self.save("é-1", 1)
        self.save("é-2", 2)
        self.assertRaisesRegex(ModelError, "several checkpoints: 'é-1', 'é-2'", self.step)
        for recorded in r"/gone/\303\251-1", r"C:\\gone\\é-1", "é-1":
            (self.folder / "checkpoint").write_text(f'model_checkpoint_path: "{recorded}"\n', "utf-8")
            self.assertEqual((self.step(), self.step("checkpoint")), (1, 1))

    def test_nothing_there(self):
        self.assertRaisesRegex(ModelError, "has no checkpoint", self.step)
        self.save("m-1", 1)
        self.assertRaisesRegex(ModelError, "(?s)no 'm.index'.*has 'm-1'", self.step, "m")

    def test_an_older_checkpoint_does_not_replace_the_one_that_is_named(self):
        self.save("m-1", 1)
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            (self.folder / "checkpoint").write_text('model_checkpoint_path: "m-2"\r\n', encoding)
            for name in "", "checkpoint", "m-2.meta":
                self.assertRaisesRegex(ModelError, "(?s)m-2' is missing.*has 'm-1'", self.step, name)
        (self.folder / "checkpoint").write_text("")
        self.assertRaisesRegex(ModelError, "does not name the latest", self.step)
        self.assertEqual(self.step("m-1"), 1)
