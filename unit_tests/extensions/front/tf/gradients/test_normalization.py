import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops


class NormalizationGradientTest(OracleTest):
    @covers("FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3")
    def test_batch_norm(self):
        def norm(op, **attributes):
            statistics = {"mean": floats(3), "variance": floats(3, low=0.5), "epsilon": 0.01}
            return lambda x, scale, offset: op(x=x, scale=scale, offset=offset, **statistics, **attributes)[0]

        gradients = gradient_of(
            norm(raw.FusedBatchNorm, is_training=False),
            norm(raw.FusedBatchNormV2, is_training=True),
            norm(raw.FusedBatchNormV3, is_training=True, data_format="NCHW"),
            norm(raw.FusedBatchNormV3, is_training=False, data_format="NCHW"),
        )
        self.check(gradients, floats(2, 3, 5, 3), floats(3, seed=1), floats(3, seed=2))

    @covers("LRNGrad")
    def test_local_response_normalization(self):
        gradients = gradient_of(lambda x: tf.nn.lrn(x, 2, 1.5, 0.3, 0.75), tf.nn.lrn)
        self.check(gradients, floats(2, 3, 2, 7), also=[[floats(1, 2, 2, 1)]])
