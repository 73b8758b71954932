import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops
VERSIONS = raw.FusedBatchNorm, raw.FusedBatchNormV2, raw.FusedBatchNormV3
STATISTICS = {
    "scale": floats(3, seed=1),
    "offset": floats(3, seed=2),
    "mean": floats(3, seed=3),
    "variance": floats(3, low=0.1),
}


class BatchNormTest(OracleTest):
    @covers("FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3")
    def test_inference(self):
        self.check(
            lambda x: [
                op(x=x, **STATISTICS, epsilon=0.01, is_training=False, data_format=name)[:3]
                for op in VERSIONS
                for name in ("NHWC", "NCHW")
            ],
            floats(2, 3, 4, 3),
        )

    def test_training_uses_the_statistics_of_the_batch(self):
        self.check(
            lambda x: [
                raw.FusedBatchNormV3(x=x, **STATISTICS, exponential_avg_factor=weight, data_format=name)[:5]
                for weight in (1.0, 0.25)
                for name in ("NHWC", "NCHW")
            ],
            floats(2, 3, 4, 3),
            also=[[floats(1, 3, 1, 3)]],
        )

    def test_volumes_and_half_precision(self):
        for dtype in np.float32, np.float16:
            self.check(
                lambda x: [
                    raw.FusedBatchNormV3(x=x, **STATISTICS, is_training=training, data_format=name)[:3]
                    for training in (False, True)
                    for name in ("NDHWC", "NCDHW")
                ],
                floats(2, 3, 2, 4, 3, dtype=dtype),
            )

    @covers("BatchNormWithGlobalNormalization")
    def test_the_retired_op(self):
        scale, offset, mean, variance = STATISTICS.values()

        def retired(x):
            operands = [x, *map(tf.constant, (mean, variance, offset, scale))]
            return [tf.raw_ops.IdentityN(input=operands, name=f"norm{scaled}")[0] for scaled in (0, 1)]

        def rename(graph_def):
            for node in graph_def.node:
                if node.op == "IdentityN":
                    node.op = "BatchNormWithGlobalNormalization"
                    node.attr["T"].type = tf.float32.as_datatype_enum
                    node.attr["variance_epsilon"].f = 0.01
                    node.attr["scale_after_normalization"].b = node.name == "norm1"

        self.check(
            retired,
            floats(2, 4, 2, 3),
            edit=rename,
            twin=lambda x: [tf.nn.batch_normalization(x, mean, variance, offset, s, 0.01) for s in (None, scale)],
        )


class LocalResponseTest(OracleTest):
    @covers("LRN")
    def test_radii_and_exponents(self):
        settings = (5, 1.0, 1.0, 0.5), (2, 2.0, 1e-4, 0.75), (2, 1.0, 0.3, 0.75), (0, 0.5, 0.3, 1.0), (1, 1.0, 2.0, 0.3)
        for channels, declared in (7, None), (7, 7), (32, 32):
            self.check(
                lambda x: [tf.nn.lrn(x, *setting) for setting in settings],
                floats(2, 3, 4, channels),
                dynamic=[[None, None, None, declared]],
                also=[[floats(1, 1, 1, channels)], [floats(1, 30, 9, channels)]],
            )
