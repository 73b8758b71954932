import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, floats


class ComputedDiagonalTest(OracleTest):
    def test_one_diagonal(self):
        def function(x, k):
            part = tf.linalg.diag_part(x, k=k)
            wide = tf.linalg.diag(part, k=k, num_rows=tf.shape(x)[-2], num_cols=tf.shape(x)[-1], padding_value=7)
            return part, wide, tf.linalg.diag(part, k=k), tf.linalg.set_diag(x, -part, k=k)

        self.check(function, floats(2, 3, 4), 1, also=[(floats(2, 3, 4), k) for k in (-2, 0, 3)])

    def test_setting_a_band(self):
        def function(x, band, k):
            band = tf.compat.v1.placeholder_with_default(band, None)  # or shape inference assumes one diagonal
            return [tf.linalg.set_diag(x, band, k=k, align=align) for align in ("RIGHT_LEFT", "LEFT_RIGHT")]

        also = [(floats(3, 4), floats(2, 2), [-2, -1]), (floats(3, 4), floats(3, 3), [1, 3])]
        self.check(function, floats(3, 4), floats(4, 3), [-1, 2], also=also)

    def test_a_pair_that_decides_the_rank_is_refused(self):
        for function in tf.linalg.diag_part, tf.linalg.diag:
            message = self.refusal(lambda x, k, f=function: f(x, k=k), floats(3, 3), [-1, 1])
            self.assertIn("whether they are equal", message)
