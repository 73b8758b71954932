import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import CONSTANT, DYNAMIC, STATIC, OracleTest, covers, ints

EDGES = np.array([0, 1, -1, 9, 10, -10, 999, 1000, 9999999, 2**24 + 1, 999999999, 10**9, 2**31 - 1, -(2**31)])


def noise(lengths):
    random = np.random.default_rng(0)
    return np.array([random.bytes(length) for length in lengths], object)


TEXTS = np.append(noise([*range(200), 255, 256, 257, 1000]), np.array([b"\xff" * n for n in range(70)], object))
BATCHES = [(noise(lengths),) for lengths in ([0], [16, 2], [17], [], [64, 5], [65, 0], [3])]


class BucketsTest(OracleTest):
    @covers("StringToHashBucketFast")
    def test_fingerprint_of_every_length(self):
        function = lambda x: tf.strings.to_hash_bucket_fast(x, 2**31 - 1)
        self.check(function, TEXTS, also=BATCHES, modes=[STATIC, DYNAMIC])

    @covers("StringToHashBucketStrong", "StringToHashBucket")
    def test_block_hashes_of_every_length(self):
        def function(x):
            return tf.strings.to_hash_bucket_strong(x, 10**9, [-3, 2**62 + 5]), tf.strings.to_hash_bucket(x, 10**9)

        self.check(function, TEXTS, also=BATCHES, modes=[STATIC, DYNAMIC])

    def test_constants(self):
        self.check(lambda x: tf.strings.to_hash_bucket_fast(x, 1000), noise([0, 3, 7, 20, 40, 99]), modes=[CONSTANT])

    def test_any_number_of_buckets(self):
        def function(x):
            return [tf.strings.to_hash_bucket_fast(tf.as_string(x), n) for n in (1, 3, 2**16, 2**30 + 1, 2**31)]

        numbers = np.append(EDGES, ints(986, low=-(2**31), high=2**31)).reshape(2, -1)
        self.check(function, numbers, modes=[DYNAMIC], also=[(numbers[:0],)])

    def test_integers_need_no_strings_or_control_flow(self):
        model = self.check(lambda x: tf.strings.to_hash_bucket_fast(tf.as_string(x), 97), np.int64(-12345678))
        self.assertFalse({"StringTensorPack", "If", "Loop"} & {op.type_name for op in model.graph})
        self.assertIn("narrows to 32 bits", " ".join(model.warnings))

    def test_buckets_beyond_32_bits_are_refused(self):
        self.assertIn("2^31 buckets", self.refusal(lambda x: tf.strings.to_hash_bucket_fast(x, 2**31 + 1), noise([1])))
