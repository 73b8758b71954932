import itertools
import unittest

from mo.errors import ShapeError
from mo.ir.dims import bounds, unknown
from mo.ir.types import INT_MAX, INT_MIN, f32, i32
from mo.ops.builder import Builder
from mo.ops.movement import Split, Tile, VariadicSplit, slice_length


class PadTest(unittest.TestCase):
    def test_rows_that_are_padded_to_a_fixed_number(self):
        b = Builder()
        x, other = (b.parameter(name, f32, (unknown(),), (name,)) for name in "xy")
        self.assertEqual(b.pad(x, [0], [b.sub(100, b.dim(x, 0))]).shape, (100,))
        self.assertNotIsInstance(b.pad(x, [0], [b.sub(100, b.dim(other, 0))]).shape[0], int)


class SliceLengthTest(unittest.TestCase):
    def test_bounds_hold_for_every_size_in_range(self):
        limits = [INT_MIN, -7, -3, -1, 0, 1, 2, 6, INT_MAX]
        for start, stop, step, (least, most) in itertools.product(
            limits, limits, [-3, -1, 1, 2], [(0, 9), (2, 4), (5, 5)]
        ):
            low, high = bounds(slice_length(unknown(least, most), start, stop, step))
            for size in range(least, most + 1):
                length = len(range(size)[start:stop:step])
                self.assertTrue(low <= length <= high, (size, start, stop, step))
                self.assertEqual(slice_length(size, start, stop, step), length)

    def test_a_whole_axis_keeps_its_symbol(self):
        size = unknown()
        self.assertEqual(slice_length(size, 0, INT_MAX, 1), size)
        self.assertEqual(slice_length(size, -1, INT_MIN, -1), size)
        self.assertEqual(slice_length(512, 0, size, 1), slice_length(512, 0, size, 1))

    def test_step_0_is_refused(self):
        self.assertRaises(ShapeError, slice_length, 3, 0, 2, 0)


class SymbolicMovementTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.x = self.b.parameter("x", f32, [None, 6])
        self.rows = self.x.shape[0]

    def test_split_undoes_concat(self):
        b = self.b
        doubled = b.concat([self.x, self.x], 0)
        halves = b.multi(Split(doubled, b.const(0), 2))
        pieces = b.multi(VariadicSplit(doubled, b.const(0), b.vector([b.dim(self.x, 0), -1])))
        self.assertEqual([part.shape for part in halves + pieces], [self.x.shape] * 4)

    def test_pad_and_tile(self):
        b = self.b
        self.assertEqual(b.pad(self.x, [1, 0], [2, 1]).shape, (self.rows + 3, 7))
        self.assertEqual(b(Tile(self.x, b.vector([2, b.dim(self.x, 0)]))).shape, (self.rows * 2, self.rows * 6))

    def test_gather_with_a_batch(self):
        indices = self.b.parameter("i", i32, [4, None])
        self.assertEqual(self.b.gather(self.x, indices, 1, batch_dims=1).shape, indices.shape)

    def test_sizes_stay_symbolic_through_cuts_and_joins(self):
        b = self.b
        shape = b.shape_of(self.x, i32)
        joined = b.concat([b.slice(shape, 0, None, None, -1), b.gather(shape, [0])], 0)
        self.assertEqual(joined.entries(), (6, self.rows, self.rows))

    def test_a_mismatch_shows_both_shapes(self):
        with self.assertRaisesRegex(ShapeError, r"\[\?,6\] and \[2,5\]"):
            self.b.concat([self.x, self.b.parameter("y", f32, [2, 5])], 0)
