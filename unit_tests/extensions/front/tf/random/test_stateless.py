import tempfile

import numpy as np
import tensorflow as tf

import mo
from mo.convert import convert
from mo.options import Options
from unit_tests.utils.oracle import (
    DYNAMIC,
    STATIC,
    OracleTest,
    assert_same,
    build_graph,
    compile_model,
    covers,
    floats,
    run_model,
)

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

    @covers("StatelessTruncatedNormal", "StatelessTruncatedNormalV2", "StatelessRandomGetKeyCounterAlg")
    def test_truncated_normal_from_a_seed_that_is_an_input(self):
        def function(seed):
            state = dict(zip(("key", "counter", "alg"), raw.StatelessRandomGetKeyCounterAlg(seed=seed), strict=True))
            return raw.StatelessTruncatedNormal(shape=[999], seed=seed), raw.StatelessTruncatedNormalV2(
                shape=[], **state
            )

        self.check(function, np.int64([7, -3]), also=[[np.int64([-(2**31), 2**31 - 1])]], modes=(STATIC, DYNAMIC))

    @covers("StatelessRandomUniformInt", "StatelessRandomUniformIntV2")
    @covers("StatelessRandomUniformFullInt", "StatelessRandomUniformFullIntV2")
    def test_integers(self):
        def function(bounds):
            low, high, seed = bounds[0], bounds[1], [3, 4]
            return (
                raw.StatelessRandomUniformInt(shape=[501], seed=seed, minval=low, maxval=high),
                tf.random.stateless_uniform([7, 9], seed, tf.cast(low, tf.int64), tf.cast(high, tf.int64), tf.int64),
                raw.StatelessRandomUniformFullInt(shape=[5], seed=seed, dtype=tf.int32),
                tf.random.split(seed, 3),
            )

        ranges = [0, 1], [0, 2], [0, 2**31 - 1], [-(2**31), 2**31 - 1], [-(2**30), 2**30], [5, 2**24 + 8]
        self.check(function, [-3, 10], also=[[bounds] for bounds in ranges])

    def test_half_precision(self):
        def function(shape):
            return [tf.random.stateless_uniform(shape, [1, 2], dtype=dtype) for dtype in (tf.float16, tf.bfloat16)]

        self.check(function, [4, 5], modes=[STATIC], tolerance=0)

    def test_a_seed_from_a_shape_follows_a_reshape(self):
        def function(x):
            return tf.random.stateless_uniform([6], tf.stack([raw.Size(input=x, out_type=tf.int64), 2**40 + 1]))

        graph, outputs = build_graph(function, [floats(3)], [[3]])
        model = convert(Options(graph.as_graph_def(), outputs=tuple(outputs))).to_openvino()
        model.reshape([5])
        assert_same(run_model(model, {"x0:0": floats(5)})[0], function(floats(5)).numpy())

    def test_a_seed_in_a_variable_advances_and_is_warned_of(self):
        module = tf.Module()
        module.seed = tf.Variable([123456789, 0], dtype=tf.int64)

        @tf.function(input_signature=[tf.TensorSpec([5])])
        def augment(x):
            return x + tf.random.stateless_uniform([5], module.seed.assign_add([0, 1]))

        with tempfile.TemporaryDirectory() as folder:
            tf.saved_model.save(module, folder, augment)
            model = mo.convert_model(folder)
            request = compile_model(model).create_infer_request()
        self.assertEqual(sum("augmentation" in warning for warning in model.warnings), 1)
        for _ in range(3):
            assert_same(request.infer([floats(5)])[0], augment(floats(5)).numpy())

    def test_refuses_what_would_give_other_numbers(self):
        def from_key(key):
            return raw.StatelessRandomUniformV2(shape=[2], key=key, counter=np.uint64([0, 1]), alg=1)

        def uniform(*bounds, dtype):
            return lambda shape: tf.random.stateless_uniform(shape, [1, 2], *bounds, dtype=dtype)

        self.assertIn("the key has 64 bits", self.refusal(from_key, np.uint64([1])))
        self.assertIn("f64", self.refusal(uniform(dtype=tf.float64), [3]))
        self.assertIn("i64", self.refusal(uniform(None, None, dtype=tf.int64), [3]))
        self.assertIn("bounds", self.refusal(uniform(0, 2**40, dtype=tf.int64), [3]))
