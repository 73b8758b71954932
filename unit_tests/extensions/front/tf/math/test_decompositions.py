import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats


def singular_values(x):
    return tf.linalg.svd(x, compute_uv=False)


class DecompositionTest(OracleTest):
    @covers("Qr")
    def test_qr(self):
        both = lambda x: [tf.linalg.qr(x), tf.linalg.qr(x, full_matrices=True)]
        others = floats(1, 3, 5), floats(2, 4, 4) * 1e10, np.triu(floats(1, 3, 3)), floats(1, 1, 1)
        self.check(both, floats(2, 5, 3), also=[[x] for x in others], tolerance=1e-4)

    @covers("Svd")
    def test_singular_values(self):
        others = floats(1, 3, 7), floats(1, 30, 30), floats(2, 2, 2) * 1e25, floats(1, 4, 1), floats(1, 2, 2) * 0
        self.check(singular_values, floats(2, 5, 3), also=[[x] for x in others], tolerance=1e-4)

    @covers("SelfAdjointEigV2")
    def test_eigenvalues_come_from_the_lower_triangle(self):
        others = floats(1, 12, 12), floats(2, 1, 1), np.eye(3, dtype=np.float32)[None]
        self.check(tf.linalg.eigvalsh, floats(2, 5, 5), also=[[x] for x in others], tolerance=1e-4)

    def test_the_vectors_are_refused_only_where_they_are_used(self):
        self.check(lambda x: tf.linalg.svd(x)[0], floats(3, 3), tolerance=1e-4)
        for function in tf.linalg.svd, tf.linalg.eigh:
            self.assertIn("signs depend", self.refusal(function, floats(3, 3)))
