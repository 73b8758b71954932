import os
import sys
import tempfile
import tracemalloc
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

from mo.errors import ModelError
from mo.ir import mapped, tensor
from mo.ir.tensor import Computed, Concatenated, Gathered, Stored
from mo.ir.types import f32
from mo.ops.builder import Builder
from unit_tests.utils.graphs import as_model


def by_blocks(source):
    return b"".join(source.read(region).tobytes() for region in source.blocks())


class MappedTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def viewed(self, *shape):
        """Random numbers, and an unaligned view of them in a file."""
        array = np.random.default_rng(0).random(shape, f32)
        (self.folder / "source").write_bytes(b"xyz" + array.tobytes())
        return array, np.frombuffer(mapped.map_file(self.folder / "source")[3:], f32).reshape(shape)

    def test_any_view_is_fetched(self):
        array, view = self.viewed(5, 12, 1100)
        forms = [
            lambda x: x,
            lambda x: x[:, :, 7:20],
            lambda x: x[1:, ::-2, ::-300],
            lambda x: x[2, 3, 4, ...],
            lambda x: x.transpose(2, 0, 1)[5:9],
            lambda x: x[:, 3:4, 9],
            lambda x: np.broadcast_to(x[:, :1, :300], (5, 4, 300)),
        ]
        for chunk in 200, 10_000, 1 << 20:
            for n, form in enumerate(forms):
                with self.subTest(chunk=chunk, form=n), mock.patch.object(mapped, "_CHUNK_BYTES", chunk):
                    fetched = mapped.fetch(form(view))
                    np.testing.assert_array_equal(fetched, form(array), strict=True)
                    self.assertIsNone(mapped.file_of(fetched))

    def test_transposed_and_concatenated_blocks(self):
        array, view = self.viewed(3, 40, 500)
        for block_bytes in 6000, 30_000:
            self.enterContext(mock.patch.object(tensor, "BLOCK_BYTES", block_bytes))
            for order in (2, 1, 0), (1, 0, 2), (0, 2, 1):
                self.assertEqual(by_blocks(Stored(view).transposed(order)), array.transpose(order).tobytes())
            for axis in range(3):
                parts = np.split(view, [1, 1], axis)[::-1]
                joined = Concatenated([Stored(part) for part in parts], axis)
                self.assertEqual(
                    by_blocks(joined.transposed((2, 0, 1))), np.concatenate(parts, axis).transpose(2, 0, 1).tobytes()
                )

    def test_gathered_elements(self):
        array, view = self.viewed(30, 40, 50)
        self.enterContext(mock.patch.object(tensor, "BLOCK_BYTES", 20_000))
        for indices in np.array(7), np.array([[29, -30, 3], [3, -1, 14]]), np.zeros((2, 0), int):
            for axis in range(3):
                gathered = Gathered(Stored(view), Stored(indices), axis)
                np.testing.assert_array_equal(gathered.array(), array.take(indices, axis), strict=True)

    @unittest.skipIf(sys.platform == "win32", "a mapped file cannot be truncated")
    def test_reading_a_truncated_file_is_an_error(self):
        array, view = self.viewed(100, 2000)
        whole, small = Stored(view), Stored(view[-1, :5])
        os.truncate(self.folder / "source", 10)
        np.testing.assert_array_equal(small.array(), array[-1, :5])
        folded = Computed(np.negative, f32, view.shape, [whole]), Gathered(whole, Stored(np.arange(70)), 0)
        for source in whole, whole.transposed((1, 0)), *folded:
            with self.assertRaisesRegex(ModelError, "source has changed"):
                source.read((slice(50, 60), slice(0, 100)))

    def test_folded_weights_are_not_all_in_memory_at_once(self):
        array, view = self.viewed(16, 256, 256)
        folds = {
            "one Concat": lambda b, parts: [b.concat(parts, 1)],
            "many products": lambda b, parts: [b.matmul(part, part) for part in parts],
        }
        self.enterContext(mock.patch.object(tensor, "BLOCK_BYTES", 1 << 16))
        self.enterContext(mock.patch("os.cpu_count", return_value=1))
        for name, fold in folds.items():
            b = Builder()
            for value in fold(b, [b.const(part) for part in view]):
                self.assertIsNotNone(value.tensor)
                b.result(value)
            model = as_model(b)
            model.save(self.folder / "m")  # imports what it needs
            tracemalloc.start()
            self.addCleanup(tracemalloc.stop)
            model.save(self.folder / "m")
            self.assertLess(tracemalloc.get_traced_memory()[1], array.nbytes / 2, name)
            tracemalloc.stop()
