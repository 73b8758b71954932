import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, floats

TABLE = floats(3, 6, 2)


def flat(x):
    return tf.reshape(x, [-1])


class OpenRankTest(OracleTest):
    def test_indices_of_any_count(self):
        def function(x):
            found = tf.squeeze(tf.where(x > 0))
            rows = tf.expand_dims(tf.gather(TABLE, found + 1, axis=-2), 0)
            return flat(rows), tf.reshape(tf.gather(x, found), [1, -1]), tf.size(found)

        also = [([-1.0, 2.0, -3.0],), ([-1.0],)]
        self.check(function, [1.0, -2.0, 3.0, 4.0], also=also, modes=[DYNAMIC])

    def test_elementwise_ops_and_reductions_of_all_axes(self):
        def function(x):
            y = tf.sigmoid(tf.squeeze(x)) * tf.squeeze(-x) + 1
            return flat(tf.where(y > 0.5, y, 0.0)), tf.reduce_mean(y), tf.reduce_any(y > 1)

        also = [(floats(1, 1, 3),), (floats(2, 1, 1),), (floats(1, 1, 1),)]
        self.check(function, floats(2, 1, 3), dynamic=[[None, 1, None]], also=also, modes=[DYNAMIC])

    def test_consumers_that_depend_on_the_rank_are_refused(self):
        def doubled_in_a_loop(y):
            return tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, y * 2), (0, y))[1]

        consumers = {
            "output": lambda y, x: [flat(y), y],
            "elementwise output": lambda y, x: y + 1,
            "broadcast": lambda y, x: flat(y + x),
            "other shape": lambda y, x: flat(y + tf.squeeze(tf.transpose(x))),
            "one axis": lambda y, x: flat(tf.reduce_sum(y, 0)),
            "later axes": lambda y, x: flat(tf.reduce_sum(y, tf.range(1, tf.rank(y)))),
            "kept axes": lambda y, x: tf.reduce_sum(y, keepdims=True),
            "gathered from": lambda y, x: flat(tf.gather(y, 0)),
            "batch of indices": lambda y, x: flat(tf.gather(x, tf.cast(y, tf.int32), axis=1, batch_dims=1)),
            "rank": lambda y, x: tf.rank(y),
            "loop": lambda y, x: flat(doubled_in_a_loop(y)),
        }
        for name, consumer in consumers.items():
            with self.subTest(name):
                message = self.refusal(lambda x, f=consumer: f(tf.squeeze(x), x), floats(2, 2), dynamic=[[None, None]])
                self.assertRegex(message, "'Squeeze'.*rank of its result is not fixed")
