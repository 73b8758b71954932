import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops


class StatelessSamplingTest(OracleTest):
    @covers("StatelessRandomUniformV2", "StatelessRandomNormalV2")
    @covers("StatelessRandomGetKeyCounter", "StatelessRandomGetAlg")
    def test_from_a_key(self):
        def function(x):
            key, counter = raw.StatelessRandomGetKeyCounter(seed=[7, -3])
            state = {"shape": tf.shape(x), "key": key, "counter": counter, "alg": raw.StatelessRandomGetAlg()}
            return raw.StatelessRandomUniformV2(**state), raw.StatelessRandomNormalV2(**state)

        self.check(function, floats(5, 7), also=[[floats(300, 9)], [floats(0, 2)]])

    @covers("StatelessRandomUniform", "StatelessRandomNormal")
    def test_from_a_seed(self):
        def function(x):
            given = {"shape": tf.shape(x), "seed": tf.constant([2**40 + 1, 5], tf.int64)}
            return raw.StatelessRandomUniform(**given), raw.StatelessRandomNormal(**given)

        self.check(function, floats(3, 2))

    def test_refuses_what_would_give_other_numbers(self):
        self.assertIn("seed", self.refusal(lambda seed: tf.random.stateless_uniform([3], seed), [1, 2]))
        self.assertIn("f16", self.refusal(lambda n: tf.random.stateless_uniform(n, [1, 2], dtype=tf.float16), [3]))
