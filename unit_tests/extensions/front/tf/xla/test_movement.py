import numpy as np
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla
from tensorflow.compiler.xla.xla_data_pb2 import GatherDimensionNumbers

from unit_tests.utils.oracle import covers, floats, ints
from unit_tests.utils.xla import XlaTest


def gather(x, indices, sizes, offsets, collapsed, mapped, vector, **batching):
    numbers = GatherDimensionNumbers(
        offset_dims=offsets, collapsed_slice_dims=collapsed, start_index_map=mapped, index_vector_dim=vector, **batching
    )
    return xla.xla_gather(x, indices, sizes, numbers.SerializeToString(), False)


class XlaMovementTest(XlaTest):
    @covers("XlaSharding")
    def test_sharding_changes_nothing(self):
        self.check(lambda x: xla.xla_sharding(x) + 1, floats(2, 3))

    @covers("XlaPad")
    def test_pads_between_elements_and_crops(self):
        def pads(x, fill):
            amounts = [([1, 0], [2, 3], [0, 0]), ([-1, 2], [1, -3], [2, 1]), ([0, 0], [0, 0], [0, 3])]
            return [xla.xla_pad(x, fill, *sides) for sides in amounts]

        self.check(pads, floats(3, 4), 1.5, also=[(floats(1, 2), -np.inf)])
        self.check(pads, ints(3, 4), 2**30 + 1)

    @covers("XlaDynamicSlice")
    def test_a_slice_has_its_start_clamped(self):
        also = [(floats(4, 5), start) for start in ([-2, 9], [3, 0])]
        self.check(lambda x, start: xla.xla_dynamic_slice(x, start, [2, 3]), floats(5, 6), [1, 2], also=also)

    @covers("XlaDynamicUpdateSlice")
    def test_an_update_has_its_start_clamped(self):
        also = [(floats(4, 5), floats(4, 2), start) for start in ([-2, 9], [3, 0])]
        self.check(xla.xla_dynamic_update_slice, floats(5, 6), floats(2, 3), [1, 2], also=also)
        self.check(xla.xla_dynamic_update_slice, ints(5, high=2**30), ints(2, high=2**30), [1])
        self.check(xla.xla_dynamic_update_slice, ints(5) > 0, [True, False], [2])

    @covers("XlaGather")
    def test_gathers(self):
        def gathers(x, pairs):
            batching = {"operand_batching_dims": [0], "start_indices_batching_dims": [1]}
            return [
                gather(x, pairs, [1, 5, 6], [3, 4], [0], [0], 3),
                gather(x, pairs, [1, 3, 1], [2], [0, 2], [2, 0], 2),
                gather(x, pairs, [2, 4, 3], [0, 2, 4], [], [2, 0], 2),
                gather(x, pairs, [1, 2, 1], [1], [0, 2], [1, 2, 0], 0),
                gather(x, pairs[0, 0], [1, 2, 2], [0, 1], [0], [1, 2], 0),
                gather(x, pairs, [1, 1, 3], [2], [1], [1, 2], 2, **batching),
            ]

        self.check(gathers, floats(4, 5, 6), ints(3, 4, 2, low=-2, high=8))
