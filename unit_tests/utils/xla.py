"""XLA's ops have no kernels of their own, so TensorFlow gives their answers only through the compiler."""

import tensorflow as tf

from unit_tests.utils.oracle import OracleTest


def computation(function, *dtypes):
    scalars = [tf.TensorSpec([], dtype) for dtype in dtypes or [tf.float32]]
    return tf.function(lambda *operands: function(*operands), autograph=False).get_concrete_function(*scalars * 2)


class XlaTest(OracleTest):
    def check(self, function, *arrays, **options):
        return super().check(
            function, *arrays, twin=tf.function(function, jit_compile=True, autograph=False), **options
        )
