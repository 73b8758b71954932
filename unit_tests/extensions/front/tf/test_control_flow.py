import contextlib

import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from unit_tests.utils.dialects import both_dialects, frames
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats
from unit_tests.utils.stateful import check_stateful

ANY_LENGTH = tf.TensorShape([None])


def stateful_if(predicate, then, otherwise):
    def noisy():
        with tf.control_dependencies([tf.Assert(True, [0])]):
            return tf.identity(then())

    return tf.cond(predicate, noisy, otherwise)


class ConditionalTest(OracleTest):
    @covers("StatelessIf", "If", "Switch", "Merge")
    @both_dialects
    def test_branches_with_several_results_of_different_sizes(self):
        def function(x, p):
            pair = tf.cond(p, lambda: (y := x + 1, tf.concat([y, y], 0)), lambda: (x * 2, x))
            return pair, stateful_if(p, lambda: tf.constant(1), lambda: tf.constant(2))

        self.check(function, floats(3), True, also=[(floats(5), False), (floats(2), True)])

    @both_dialects
    def test_one_predicate_in_a_row_and_nested(self):
        def function(x, p, q):
            y = tf.cond(p, lambda: x + 1, lambda: x - 1) * 3
            return tf.cond(p, lambda: tf.cond(q, lambda: y * y, lambda: x), lambda: tf.cond(p, lambda: x, lambda: -y))

        self.check(
            function, floats(3), True, True, also=[(floats(3), p, q) for p in (True, False) for q in (True, False)]
        )

    @both_dialects
    def test_a_constant_predicate_leaves_no_trace_of_the_dead_branch(self):
        def function(x):
            dead = lambda: tf.cast(tf.fingerprint(x)[:, 0], tf.float32)
            return tf.cond(tf.compat.v1.placeholder_with_default(False, []), dead, lambda: x + 1)

        self.assertEqual(op_counts(self.check(function, floats(3))), {"Add": 1})

    @both_dialects
    def test_a_predicate_on_dimensions_survives_reshaping(self):
        function = lambda x: tf.cond(tf.raw_ops.Shape(input=x)[0] > 2, lambda: x + 1, lambda: x * 2)
        self.assertEqual(op_counts(self.check(function, floats(3), also=[(floats(1),)]))["If"], 1)

    @both_dialects
    def test_branches_of_different_rank_are_refused(self):
        self.assertRegex(self.refusal(lambda x, p: tf.cond(p, lambda: x, lambda: x[None]), floats(3), True), "one rank")

    @covers("StatelessCase", "Case", "_SwitchN")
    def test_case_takes_the_last_branch_when_out_of_range(self):
        def function(x, index):
            branches = [lambda: x + 1, lambda: tf.tile(x, [2]), lambda: -x]
            checked = lambda: stateful_if(index > 0, lambda: x, lambda: x * 3)
            return tf.switch_case(index, branches), tf.switch_case(index, [*branches, checked])

        self.check(function, floats(3), 1, also=[(floats(2), n) for n in (-1, 0, 2, 3, 9)])

        def lowered(x, index):
            graph, attrs = tf.compat.v1.get_default_graph(), {"num_outs": tf.compat.v1.AttrValue(i=3)}
            ways = graph.create_op(
                "_SwitchN", [x, index], name="ways", attrs=attrs | {"T": tf.compat.v1.AttrValue(type=1)}
            ).outputs
            return tf.raw_ops.Merge(inputs=[ways[2] * 5, ways[0] + 1, -ways[1]])

        self.check(lowered, floats(3), 1, also=[(floats(2), n) for n in (0, 2, 7)])

    @covers("ToBool")
    def test_numbers_and_tensors_as_conditions(self):
        function = lambda *xs: [tf.raw_ops.ToBool(input=x) for x in xs]
        self.check(function, 0.5, 0, floats(2), also=[(0.0, 3, floats(0))])

    def test_a_merge_of_unrelated_tensors_is_refused(self):
        self.assertIn("complete conditional", self.refusal(lambda x: tf.raw_ops.Merge(inputs=[x, x + 1])[0], floats(3)))


class LoopTest(OracleTest):
    @covers("StatelessWhile", "While", "Enter", "Exit", "NextIteration", "LoopCond")
    @both_dialects
    def test_any_number_of_iterations(self):
        def function(x, n):
            def checked(i, y):
                with tf.control_dependencies([tf.Assert(i >= 0, [i])]):
                    return i + 1, y - x

            plain = tf.while_loop(lambda i, y, z: i < n, lambda i, y, z: (i + 1, z + x, y), [0, x, x * 2])
            return plain, tf.while_loop(lambda i, y: i < n, checked, [0, x])

        self.check(function, floats(3), 3, also=[(floats(2), n) for n in (0, 1, 4)])

    @both_dialects
    def test_a_variable_that_grows_until_the_data_says_stop(self):
        def function(x):
            grow = lambda y: [tf.concat([y, y[-1:] * 2], 0)]
            return tf.while_loop(lambda y: y[-1] < 100, grow, [x], [ANY_LENGTH])

        self.check(function, [1.0, 3.0], also=[([500.0],), ([1.0],)])

    @both_dialects
    def test_loops_and_conditionals_inside_each_other(self):
        def function(x, n):
            def inner(i, y):
                return tf.while_loop(lambda j, z: j < i, lambda j, z: (j + 1, z * 1.1 + x), [0, y])[1]

            def outer():
                step = lambda i, y: (i + 1, tf.cond(tf.equal(i % 2, 0), lambda: inner(i, y), lambda: y - 1))
                return tf.while_loop(lambda i, y: i < n, step, [0, x])[1]

            return tf.cond(n > 1, outer, lambda: -x)

        self.check(function, floats(3), 5, also=[(floats(2), 1), (floats(2), 3)])

    @both_dialects
    def test_an_unsupported_op_matters_only_if_an_output_needs_it(self):
        def loop(x):
            step = lambda i, y, junk: (i + 1, y * 2, tf.cast(tf.fingerprint([junk])[0, 0], tf.int64))
            return tf.while_loop(lambda i, *_: i < 3, step, [0, x, tf.constant(0, tf.int64)])

        self.check(lambda x: loop(x)[1], floats(3))
        self.assertIn("Fingerprint", self.refusal(lambda x: loop(x)[2], floats(3)))

    def test_deep_nesting_is_not_exponential(self):
        def nest(x, depth):
            if not depth:
                return tf.concat([x, x[:1]], 0)
            with frames():
                return tf.while_loop(
                    lambda i, y: i < 1,
                    lambda i, y: (i + 1, nest(y, depth - 1)),
                    [0, x],
                    [tf.TensorShape([]), ANY_LENGTH],
                )[1]

        self.check(lambda x: nest(x, 8), floats(2), modes=[STATIC])

    def test_functional_control_flow_that_freezing_has_lowered(self):
        @tf.function
        def model(x, n):
            for i in tf.range(n):
                x = tf.switch_case(i, [lambda x=x: x + 1, lambda x=x: x * 3]) if x[0] > 0 else -x
            return x

        specs = tf.TensorSpec([None], tf.float32, "x"), tf.TensorSpec([], tf.int32, "n")
        frozen = convert_variables_to_constants_v2(model.get_concrete_function(*specs))
        graph_def = frozen.graph.as_graph_def()
        self.assertIn("Enter", {node.op for node in graph_def.node})
        function = lambda x, n: tf.import_graph_def(graph_def, {"x": x, "n": n}, [frozen.outputs[0].name])
        self.check(function, floats(3), 4, also=[(floats(2), 0), (-floats(3), 3)], modes=[STATIC, DYNAMIC])


class StateInControlFlowTest(OracleTest):
    @covers("RefSwitch", "RefEnter", "RefNextIteration", "RefMerge", "RefExit")
    def test_writes_inside_loops_and_branches(self):
        def function(x, resource):
            total = tf.compat.v1.Variable(floats(3), use_resource=resource)

            def step(i):
                with tf.control_dependencies(
                    [tf.cond(i > 0, lambda: total.assign_add(x), lambda: total.assign(total * 0.5))]
                ):
                    return [i + 1]

            with tf.control_dependencies(tf.while_loop(lambda i: i < 3, step, [0], parallel_iterations=1)):
                return total.read_value() * 1.5

        for resource, dialect in (True, contextlib.nullcontext), (True, frames), (False, frames):
            with self.subTest(resource=resource, dialect=dialect), dialect():
                check_stateful(self, lambda x, resource=resource: function(x, resource), floats(3))

        def carried_reference(x):
            total = tf.compat.v1.Variable(floats(3), use_resource=False)

            def step(i, reference):
                with tf.control_dependencies([tf.raw_ops.AssignAdd(ref=reference, value=x)]):
                    return i + 1, tf.raw_ops.RefIdentity(input=reference)

            ends = tf.while_loop(lambda i, _: i < 2, step, [0, total._ref()], parallel_iterations=1)
            with tf.control_dependencies(ends):
                return ends[1] * 1.5

        with frames():
            check_stateful(self, carried_reference, floats(3))
