"""Valid loops that the CPU plugin gets wrong unless they are rewritten."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import loops
from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


class LoopsTest(WorkaroundTest):
    @regression_test_of(loops.make_carried_dims_dynamic)
    def test_a_loop_of_no_iterations_keeps_its_initial_shape(self):
        def replaced(count, x):
            shapes = [tf.TensorShape([]), tf.TensorShape([None, 2])]
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, floats(4, 2) + y[0, 0]), [0, x], shapes)

        self.check(replaced, 0, floats(3, 2), also=[[2, floats(3, 2)]])

    @regression_test_of(loops.make_carried_dims_dynamic)
    def test_a_loop_of_no_iterations_may_be_smaller_than_any_iteration_makes_it(self):
        def grown(count, x):
            shapes = [tf.TensorShape([]), tf.TensorShape([None, 2])]
            step = lambda i, y: (i + 1, tf.concat([y, floats(4, 2)], 0))
            return tf.while_loop(lambda i, _: i < count, step, [0, x], shapes)

        self.check(grown, 0, floats(3, 2), also=[[2, floats(3, 2)]])

    @regression_test_of(loops.read_every_carried_value)
    def test_a_loop_of_no_iterations_gives_a_value_that_its_body_never_reads(self):
        def replaced(count, x, z):
            return tf.while_loop(lambda i, _: i < count, lambda i, _: (i + 1, z * 2), [0, x])

        x, z = floats(5), floats(5, seed=1)
        self.check(replaced, 3, x, z, dynamic=[[], [5], [5]], also=[[0, x, z]])
        self.check(replaced, 3, 1.0, 2.0, also=[[0, 1.0, 2.0]])

    @regression_test_of(loops.copy_loop_invariants)
    def test_a_scalar_invariant_is_not_overwritten(self):
        function = lambda x, least: tf.scan(lambda total, item: total + tf.maximum(least, item), x, 0.0)
        self.check(function, [1.0, 3.0, 2.0, -1.0], 0.0)

    @regression_test_of(loops.copy_swapped_carried_values)
    def test_carried_scalars_that_change_places(self):
        def swapped(count, x, y):
            return tf.while_loop(lambda i, *_: i < count, lambda i, x, y: (i + 1, y, x), [0, x, y])[1:]

        self.check(swapped, 3, 1.0, 2.0)

    @regression_test_of(loops.make_carried_dims_dynamic)
    def test_a_loop_of_no_iterations_whose_result_a_reshape_makes_larger(self):
        def replaced(x):
            count, shapes = tf.cast(x[0, 0], tf.int32), [tf.TensorShape([]), tf.TensorShape([None, None])]
            return tf.while_loop(lambda i, _: i < count, lambda i, _: (i + 1, x * 2), [0, x[:1]], shapes)[1]

        self.check_reshaped(replaced, np.float32([[2, 1]]), np.float32([[0, 1], [2, 3]]))

    @regression_test_of(loops.copy_loop_invariants)
    def test_a_scatter_leaves_an_invariant_as_it_was(self):
        def function(count, base):
            step = lambda i, total: (i + 1, total + tf.tensor_scatter_nd_add(base, [[i]], [1.0]))
            return tf.while_loop(lambda i, _: i < count, step, [0, base * 0])[1]

        self.check(function, 3, floats(4))

    def test_a_view_of_an_invariant_is_not_overwritten_after_a_reshape(self):
        def function(x):
            rows = tf.reduce_sum(x, 1, keepdims=True)[None]
            return tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, rows[0] + y), [0, x])[1]

        self.check_reshaped(function, floats(5, 3), floats(5, 1))

    @regression_test_of(loops.copy_loop_invariants)
    def test_a_view_of_an_invariant_of_one_element_is_not_overwritten(self):
        def function(count, x, w):
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, tf.reshape(w, [1, 1]) + y), [0, x])[1]

        self.check(function, 3, floats(1, 1), floats(1, 1, 1), dynamic=[[], [1, 1], [1, 1, 1]])

    @regression_test_of(loops.keep_if_outputs_alive)
    def test_a_branch_output_outlasts_the_resizing_of_other_layers(self):
        def function(x, y, z, p):
            return tf.cond(p, lambda: z * 3, lambda: tf.transpose(z)) * 3, tf.nn.softplus(x) * tf.sigmoid(y)

        for dtype in np.float16, np.float32:
            arrays = floats(2, 1, 2, 18), floats(2, 1, 1, 18), floats(1, 3, dtype=dtype)
            larger = floats(900, 1, 2, 18), floats(900, 1, 1, 18), floats(1, 50, dtype=dtype)
            dynamic = [[None, 1, 2, 18], [None, 1, 1, 18], [1, None], []]
            self.check(function, *arrays, False, dynamic=dynamic, also=[(*larger, True)])

    @regression_test_of(loops.keep_if_outputs_alive)
    def test_a_branch_output_that_the_cpu_plugin_converts(self):
        def function(x, z, p):
            chosen = tf.cond(p, lambda: z, lambda: tf.concat([z, z], 1))
            return chosen, tf.nn.softplus(tf.nn.max_pool2d(x, 2, 1, "SAME"))

        for z in floats(2, 3, dtype=np.float16), floats(2, 3) > 0:
            self.check(function, floats(2, 9, 9, 2), z, False, also=[(floats(90, 9, 9, 2), z, True)])
