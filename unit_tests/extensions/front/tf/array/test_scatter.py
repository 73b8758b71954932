import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats, ints
from unit_tests.utils.stateful import check_stateful

raw = tf.raw_ops
KINDS = "Update", "Add", "Sub", "Max", "Min"
OPS = [f"TensorScatter{kind}" for kind in KINDS]
WRITES = [form + kind for form in ("Scatter", "ScatterNd", "ResourceScatter", "ResourceScatterNd") for kind in KINDS]


def scatters(x, indices, updates, **attrs):
    return [getattr(raw, op)(tensor=x, indices=indices, updates=updates, **attrs) for op in OPS]


class ScatterTest(OracleTest):
    @covers(*OPS)
    def test_repeated_indices(self):
        empty = floats(4, 3), ints(0, 1), floats(0, 3)
        self.check(scatters, floats(4, 3), [[2], [0], [2]], floats(3, 3), also=[empty])
        self.check(scatters, *empty)
        self.check(scatters, ints(3, 2) + 2**24, ints(2, 4, 2, low=0, high=2, dtype=np.int64), ints(2, 4))

    def test_narrow_integers_wrap(self):
        self.check(scatters, np.uint8([200, 3]), [[0], [1], [0]], np.uint8([100, 9, 250]))

    def test_the_last_of_many_updates_wins(self):
        indices = ints(100_000, 1, low=0, high=50)
        self.check(tf.tensor_scatter_nd_update, floats(50), indices, floats(100_000), modes=[DYNAMIC])

    def test_strings_and_booleans(self):
        self.check(tf.tensor_scatter_nd_update, np.array([b"a", b"b"], object), [[1]], np.array([b"c"], object))
        self.check(tf.tensor_scatter_nd_update, [True, False, True], [[1], [0]], [True, False])

    def test_bad_indices_can_be_ignored(self):
        self.check(lambda *x: scatters(*x, bad_indices_policy="IGNORE"), floats(3), [[-1], [1], [3]], floats(3, seed=1))

    @covers("TensorStridedSliceUpdate")
    def test_a_slice_is_replaced(self):
        def function(x, value, start):
            operands = {"input": x, "begin": [start, 0], "end": [0, 0], "strides": [-2, 1], "value": value}
            return [
                raw.TensorStridedSliceUpdate(**operands, end_mask=3),
                raw.TensorStridedSliceUpdate(**operands, end_mask=2, begin_mask=1),
                raw.TensorStridedSliceUpdate(**operands | {"strides": [1, 1]}, end_mask=2, shrink_axis_mask=1),
            ]

        self.check(function, floats(5, 3), floats(3), 3)


def written(op, indices, updates):
    """A new variable, read after `op` has written into it."""
    variable = tf.compat.v1.Variable(floats(4, 3), use_resource=op.startswith("Resource"))
    operands = {"indices": indices[..., None] if "Nd" in op else indices, "updates": updates}
    if not op.startswith("Resource"):
        return getattr(raw, op)(ref=variable._ref(), **operands) + 0
    with tf.control_dependencies(
        [getattr(raw, op)(**{"ref" if "Nd" in op else "resource": variable.handle}, **operands)]
    ):
        return variable.read_value()


class VariableScatterTest(OracleTest):
    @covers(*WRITES)
    def test_writes_last_from_one_inference_to_the_next(self):
        check_stateful(self, lambda *x: [written(op, *x) for op in WRITES], [[2, 0], [2, 3]], floats(2, 2, 3))

    def test_one_number_fills_the_rows(self):
        check_stateful(
            self, lambda *x: [written(op, *x) for op in ("ScatterUpdate", "ResourceScatterAdd")], [1, 1], 2.5
        )
