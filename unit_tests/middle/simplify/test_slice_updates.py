from tensorflow.compiler.tf2xla.ops.gen_xla_ops import xla_dynamic_update_slice

from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats, ints
from unit_tests.utils.xla import XlaTest


def move_last_rows(x, start):
    return xla_dynamic_update_slice(x[:, :-2], x[:, -2:], start)


class SliceUpdatesTest(XlaTest):
    def test_an_update_along_one_axis_is_a_scatter(self):
        also = [(floats(1, 5, 2), start) for start in ([3, -2, 1], [0, 9, -1])]
        layers = op_counts(self.check(move_last_rows, floats(2, 7, 3), [0, 1, 0], also=also))
        self.assertEqual((layers["ScatterUpdate"], layers["Select"]), (1, 0))

    def test_other_types_are_exact(self):
        self.check(move_last_rows, ints(2, 7, high=2**30), [0, 2])
        self.check(move_last_rows, ints(2, 7) > 0, [0, 2])

    def test_an_update_may_be_empty(self):
        def update(x):
            return xla_dynamic_update_slice(x, x[:, 3:] * 2, [0, 1])

        self.check(update, floats(2, 5), also=[(floats(2, 3),)])
        self.check(update, floats(2, 3))

    def test_dimensions_that_are_equal_only_now_keep_the_mask(self):
        arrays, other = (floats(2, 7), floats(2, 1), [0, 3]), (floats(3, 7), floats(2, 1), [1, 3])
        self.assertNotIn("ScatterUpdate", op_counts(self.check(xla_dynamic_update_slice, *arrays, also=[other])))
