import numpy as np
import tensorflow as tf

from mo.errors import ConversionError
from mo.middle.workarounds.state import store_state_in_32_bits
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import OracleTest, covers, floats, ints
from unit_tests.utils.stateful import check_stateful
from unit_tests.utils.workarounds import regression_test_of

v1 = tf.compat.v1


def variable(value, resource):
    return v1.Variable(value, use_resource=resource)


class VariableTest(OracleTest):
    @covers("VarHandleOp", "VariableV2", "ReadVariableOp", "VarIsInitializedOp", "IsVariableInitialized")
    def test_a_variable_that_is_only_read_is_a_constant(self):
        def function(x):
            variables = [variable(floats(3, 3, seed=int(resource)), resource) for resource in (True, False)]
            return [tf.matmul(x, w) for w in variables], [v1.is_variable_initialized(w) for w in variables]

        counts = op_counts(check_stateful(self, function, floats(2, 3)))
        self.assertEqual((counts["MatMul"], counts["ReadValue"]), (2, 0))

    @covers("ResourceGather", "ResourceGatherNd", "VariableShape", "Variable", "RefIdentity", "_ReadVariablesOp")
    def test_ways_to_read(self):
        def function(indices):
            table, old = variable(floats(5, 3), True), variable(floats(2), False)
            handle = table.handle
            both = tf.compat.v1.get_default_graph().create_op(
                "_ReadVariablesOp",
                [handle],
                name="both",
                attrs={"N": v1.AttrValue(i=1), "dtypes": v1.AttrValue(list={"type": [1]})},
            )
            reference = tf.raw_ops.RefIdentity(input=old._ref())
            return (
                tf.gather(table, indices),
                table.gather_nd(tf.reshape(indices, [-1, 1])),
                tf.raw_ops.VariableShape(input=handle),
                both.outputs,
                reference + 1,
            )

        def as_old(graph_def):
            next(node for node in graph_def.node if node.op == "VariableV2").op = "Variable"

        check_stateful(self, function, ints(4, 1, low=0, high=5), edit=as_old)

    @covers("Assign", "AssignAdd", "AssignSub", "AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp")
    def test_a_written_variable_lasts_from_one_inference_to_the_next(self):
        def function(x, resource):
            total, last = variable(floats(3), resource), variable(floats(3, seed=1), resource)
            before = last * 1.5
            with tf.control_dependencies([before]):
                added = total.assign_add(x)
            with tf.control_dependencies([added]):
                taken = total.assign_sub(before)
            with tf.control_dependencies([taken]):
                kept = last.assign(x * 2)
            with tf.control_dependencies([kept]):
                return before + total.read_value()

        for resource in True, False:
            with self.subTest(resource=resource):
                model = check_stateful(self, lambda x, resource=resource: function(x, resource), floats(3))
                self.assertEqual((op_counts(model)["ReadValue"], op_counts(model)["Assign"]), (2, 2))

    @regression_test_of(store_state_in_32_bits)
    def test_state_of_every_type(self):
        def function(x):
            counter, total, flag = (variable(value, True) for value in (np.int64(5), np.float64(1), False))
            return counter.assign_add(1), total.assign_add(tf.cast(x, tf.float64)), flag.assign(tf.logical_not(flag))

        check_stateful(self, function, 0.5)

    def test_a_counter_that_no_output_reads_is_dropped(self):
        def function(x):
            with tf.control_dependencies([variable(0, True).assign_add(1)]):
                return x * 2

        self.assertEqual(op_counts(check_stateful(self, function, floats(3))), {"Multiply": 1})

    def test_an_unsupported_write_is_refused(self):
        def function(x):
            w = variable(floats(3), True)
            with tf.control_dependencies([tf.raw_ops.ResourceApplyGradientDescent(var=w.handle, alpha=0.1, delta=x)]):
                return w.read_value()

        with self.assertRaisesRegex(ConversionError, "ResourceApplyGradientDescent"):
            check_stateful(self, function, floats(3))

    def test_a_variable_without_a_value_is_refused(self):
        self.assertIn("--input_checkpoint", self.refusal(lambda x: x + variable(np.float32(1), True), 1.0))
