import tensorflow as tf
from tensorflow.python.framework.function import Defun

from mo.errors import UnsupportedError
from unit_tests.utils.oracle import OracleTest, floats
from unit_tests.utils.stateful import check_stateful

raw, v1 = tf.raw_ops, tf.compat.v1


def read_after(step):
    """A model that calls `step(handle, x)` in a function without control outputs, and then reads the variable."""

    def function(x):
        variable = v1.Variable(floats(2), use_resource=True)
        result = Defun(tf.resource, tf.float32, func_name="step")(step)(variable.handle, x)
        with tf.control_dependencies([result]):
            return variable.read_value() + result

    return function


def write(handle, x):
    raw.AssignAddVariableOp(resource=handle, value=x)
    return x * 2


class SideEffectsTest(OracleTest):
    def test_a_write_that_no_result_needs_runs(self):
        check_stateful(self, read_after(write), floats(2, seed=1))

    def test_a_call_that_no_result_needs_runs(self):
        def step(handle, x):
            Defun(tf.resource, tf.float32)(write)(handle, x)
            return x * 3

        check_stateful(self, read_after(step), floats(2, seed=1))

    def test_a_write_in_a_branch_is_not_made_unconditional(self):
        def step(handle, x, joined):
            skipped, taken = raw.Switch(data=x, pred=tf.reduce_sum(x) > 100)
            written = raw.AssignAddVariableOp(resource=handle, value=taken)
            with tf.control_dependencies([written] if joined else []):
                taken = taken * 2
            return raw.Merge(inputs=[skipped, taken])[0]

        check_stateful(self, read_after(lambda handle, x: step(handle, x, True)), floats(2, seed=1))
        with self.assertRaisesRegex(UnsupportedError, "AssignAddVariableOp.*branch"):
            check_stateful(self, read_after(lambda handle, x: step(handle, x, False)), floats(2, seed=1))
