import numpy as np
import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import OracleTest, covers, floats


class ElementwiseGradientTest(OracleTest):
    @covers("ReluGrad", "Relu6Grad", "LeakyReluGrad", "SoftplusGrad", "SoftsignGrad")
    @covers("SigmoidGrad", "TanhGrad")
    def test_activations(self):
        nn = tf.nn
        functions = nn.relu, nn.relu6, nn.elu, nn.selu, nn.softplus, nn.softsign, nn.sigmoid, nn.tanh
        gradients = gradient_of(*functions, lambda x: nn.leaky_relu(x, 1.5))
        self.check(gradients, floats(3, 7), also=[[np.float32([[0, 6, 7, -100, 100, 1]])], [floats(0, 2)]])

    @covers("EluGrad", "SeluGrad")
    def test_exponential_units(self):
        def function(grad, y):
            return tf.raw_ops.EluGrad(gradients=grad, outputs=y), tf.raw_ops.SeluGrad(gradients=grad, outputs=y)

        self.check(function, floats(5), np.float32([-1, -0.25, 0, 0.5, 3]))

    @covers("SqrtGrad", "RsqrtGrad", "ReciprocalGrad", "InvGrad")
    def test_powers(self):
        def function(y, dy):
            return [getattr(tf.raw_ops, f"{op}Grad")(y=y, dy=dy) for op in ("Sqrt", "Rsqrt", "Reciprocal", "Inv")]

        edges = np.float32([0, 0, np.inf, np.inf, 0.5]), np.float32([1, 0, 1, 0, 2])
        self.check(function, floats(9), floats(9, seed=1), also=[edges])
