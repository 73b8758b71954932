import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.options import Options
from unit_tests.utils.oracle import (
    DYNAMIC,
    STATIC,
    OracleTest,
    assert_shapes_inferred,
    build_graph,
    compile_model,
    covers,
    floats,
    ops_in,
    run_tensorflow,
)

DECILES = np.linspace(0.1, 0.9, 9)


class SamplingTest(OracleTest):
    def samples(self, function, x):
        """Checks the distribution, and that ops and inferences are independent. Returns one result for each mode."""
        found = []
        for mode, shape in (STATIC, x.shape), (DYNAMIC, [None] * x.ndim):
            graph, outputs = build_graph(lambda x: [function(x), function(x)], [x], [shape])
            want = run_tensorflow(graph, outputs, {"x0:0": x})[0]
            model = convert(Options(graph.as_graph_def(), outputs=tuple(outputs)))
            compiled = compile_model(model)
            feed = [x] * len(compiled.inputs)
            (got, sibling), (later, _) = (compiled(feed).to_tuple() for _ in range(2))
            assert_shapes_inferred(model, [got, sibling])
            self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape))
            for level in np.quantile(want.astype(float), DECILES):
                self.assertAlmostEqual(np.mean(got <= level), np.mean(want <= level), delta=0.03)
            for other in sibling, later:
                self.assertLess(abs(np.corrcoef(got.ravel(), other.ravel())[0, 1]), 0.05)
            self.checked_ops[mode] |= ops_in(graph.as_graph_def())
            found.append(got)
        return np.array(found)

    @covers("RandomUniform")
    def test_uniform(self):
        for dtype in tf.float32, tf.float16, tf.float64:
            got = self.samples(lambda x, dtype=dtype: tf.random.uniform(tf.shape(x), dtype=dtype), floats(200, 100))
            self.assertTrue(got.min() >= 0 and got.max() < 1)

    def test_a_loop_that_reads_no_data_draws_anew(self):
        graph, outputs = build_graph(lambda: tf.map_fn(lambda _: tf.random.uniform([4]), tf.zeros([2])), [], [])
        compiled = compile_model(convert(Options(graph.as_graph_def(), outputs=tuple(outputs))))
        self.assertEqual(len({tuple(row) for _ in range(2) for row in compiled([])[0]}), 4)

    def test_a_seed_gives_tensorflows_numbers(self):
        self.check(lambda x: tf.raw_ops.RandomUniform(shape=tf.shape(x), dtype=x.dtype, seed=3, seed2=-7), floats(9, 5))

    @covers("RandomUniformInt")
    def test_integers(self):
        for dtype in tf.int32, tf.int64:
            got = self.samples(lambda x, dtype=dtype: tf.random.uniform(tf.shape(x), -3, 4, dtype), floats(200, 100))
            self.assertEqual(set(got.flat), set(range(-3, 4)))

    @covers("RandomStandardNormal", "TruncatedNormal")
    def test_normal(self):
        self.assertGreater(self.samples(lambda x: tf.random.normal(tf.shape(x)), floats(200, 100)).max(), 3)
        self.assertLess(abs(self.samples(lambda x: tf.random.truncated_normal(tf.shape(x)), floats(20000))).max(), 2)

    @covers("Multinomial")
    def test_multinomial_skips_impossible_classes(self):
        logits = np.float32([[-np.inf, 100, 101, np.nan, 99, -np.inf]] * 2)
        self.assertEqual(set(self.samples(lambda x: tf.random.categorical(x, 10000), logits).flat), {1, 2, 4})

    @covers("RandomShuffle")
    def test_shuffle_keeps_every_row(self):
        rows = np.arange(40000, dtype=np.int32).reshape(-1, 2)
        for got in self.samples(tf.random.shuffle, rows):
            np.testing.assert_array_equal(got[got[:, 0].argsort()], rows)

    def test_shuffle_of_one_row_or_none(self):
        self.check(tf.random.shuffle, floats(1, 3), also=[[floats(0, 3)]])
