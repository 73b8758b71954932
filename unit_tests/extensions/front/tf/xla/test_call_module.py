"""Real exports by jax2tf. TensorFlow runs them for the answers."""

import sys
from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
import tensorflow as tf
from jax import lax
from jax.experimental import jax2tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla

from mo.errors import ConversionError
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, assert_same, covers, floats, ints, run_model

SPECIAL = np.array([[0.0, -0.0, np.nan, 1.5, -np.inf, 1.5, np.inf], [3, 2, 2, -1, 0.5, 2, -7]], np.float32)


def exported(function, *shapes, **options):
    return jax2tf.convert(function, polymorphic_shapes=shapes or None, with_gradient=False, **options)


def kinds(model):
    return [type(op).__name__ for op in model.graph.ordered()]


class JaxTest(OracleTest):
    def check_export(self, function, *arrays, shapes, also=(), **options):
        """A static export, and a polymorphic one. `shapes` are jax2tf's, with every dimension written out."""
        model = self.check(exported(function), *arrays, modes=[STATIC], **options)
        dynamic = [[int(n) if n.isdigit() else None for n in shape.split(",") if n] for shape in shapes]
        self.check(exported(function, *shapes), *arrays, dynamic=dynamic, also=also, modes=[DYNAMIC], **options)
        return model


class NetworkTest(JaxTest):
    @covers("XlaCallModule")
    def test_a_cnn(self):
        def cnn(x):
            layout = ("NHWC", "HWIO", "NHWC")
            x = lax.conv_general_dilated(x, floats(3, 3, 3, 4), (2, 2), "SAME", dimension_numbers=layout)
            x = jax.nn.relu(x * floats(4) + floats(4, seed=1))
            x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "SAME")
            x = lax.conv_general_dilated(x, floats(2, 2, 1, 4), (1, 1), "SAME", None, (2, 1), layout, 4)
            x = lax.conv_transpose(x, floats(3, 3, 4, 2) / 9, (2, 2), "SAME")
            x = lax.reduce_window(x, 0.0, lax.add, (1, 2, 2, 1), (1, 1, 1, 1), "SAME") / 4
            logits = x.mean((1, 2)) @ floats(2, 5)
            return logits, jax.nn.softmax(logits), logits.argmax(-1)

        self.check_export(cnn, floats(2, 8, 9, 3), shapes=["b,h,w,3"], also=[[floats(1, 13, 6, 3)]], tolerance=1e-4)

    def test_a_transformer_block(self):
        def block(tokens):
            batch, length = tokens.shape
            x = jnp.asarray(floats(11, 8))[tokens] + jnp.sin(jnp.arange(length)[:, None] * floats(8))
            y = (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)
            q, k, v = (z.reshape(batch, length, 2, 4) for z in jnp.split(y @ floats(8, 24) / 3, 3, -1))
            scores = jnp.where(jnp.tri(length, dtype=bool), jnp.einsum("bqhd,bkhd->bhqk", q, k) / 2, -1e9)
            x += jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v).reshape(batch, length, 8)
            return x + jax.nn.gelu(x @ floats(8, 8) / 3), jax.nn.gelu(x, approximate=False)[:, -1]

        also = [[ints(1, 1, low=0)], [ints(3, 7)]]
        self.check_export(block, ints(2, 5, low=0), shapes=["b,t"], also=also, tolerance=1e-4)

    def test_a_scan(self):
        def rnn(x):
            def step(h, row):
                h = jnp.tanh(row @ floats(3, 4) + h @ floats(4, 4) / 2)
                return h, h

            start = jnp.zeros((x.shape[0], 4))
            return [lax.scan(step, start, x.swapaxes(0, 1), reverse=reverse) for reverse in (False, True)]

        self.check_export(rnn, floats(2, 5, 3), shapes=["b,t,3"], also=[[floats(3, 1, 3)]])

    def test_a_bias_is_not_broadcast(self):
        model = self.check(exported(lambda x: x @ floats(3, 400) + floats(400)), floats(90, 3), modes=[STATIC])
        self.assertNotIn("Broadcast", kinds(model))


class OperationTest(JaxTest):
    def test_branches_and_loops(self):
        def flow(x, n):
            return (
                lax.switch(n, [jnp.sin, jnp.cos, jnp.negative], x),
                lax.cond(x.sum() > 0, lambda: x + 1, lambda: x * n),
                lax.while_loop(lambda s: s[0] < n, lambda s: (s[0] + 1, s[1] * x), (0, x)),
            )

        self.check_export(flow, floats(3), 1, shapes=["n", ""], also=[[floats(2), n] for n in (-1, 0, 2, 5)])

    def test_float_functions(self):
        def functions(x):
            unary = [jnp.exp, jnp.expm1, jnp.tan, jnp.cbrt, jnp.floor, jnp.ceil, jnp.round, lax.round, jnp.sign]
            unary += [jnp.sinh, jnp.arcsinh, jnp.arctan, lax.erf, lax.logistic, jnp.isfinite, jax.nn.softplus]
            return [f(x) for f in unary], abs(x) ** x, x % 0.75, jnp.clip(x, -1, 1), lax.reduce_precision(x, 8, 7)

        x = np.append(floats(9), np.float32([0.5, -2.5, 0.49999997]))
        self.check(exported(functions), x, modes=[STATIC])

    def test_integer_functions(self):
        def functions(x, y):
            shifts = [lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic]
            logic = (x > 0) ^ (y > 0), (x > 0) < (y > 0), jnp.any(x > y)
            return [f(x, y) for f in shifts], x // (y | 1), x % (y | 1), ~x & y, lax.population_count(x), logic

        for dtype in np.int32, np.int8, np.uint8:
            x, y = ints(48, low=-(2**30), high=2**30).astype(dtype), np.arange(-4, 44).astype(dtype)
            self.check(exported(functions), x, y, modes=[STATIC])

    def test_a_zero_divisor_is_no_error(self):
        for dtype in np.int32, np.uint8:
            x, y = np.array([7, 0, 9, 5], dtype), np.array([0, 0, 2, 1], dtype)
            self.check(exported(lambda x, y: (lax.div(x, y), lax.rem(x, y))), x, y, modes=[STATIC])

    def test_casts_saturate(self):
        x = np.float32([np.nan, -1e20, -300.5, -1.5, 2.7, 300, 1e20])
        self.check(exported(lambda x: [x.astype(t) for t in (np.uint8, np.int8, np.int32, bool)]), x, modes=[STATIC])

    def test_bfloat16_constants(self):
        def function(x):
            short = np.float32([1.5, -np.inf, 1e-3]).astype(jnp.bfloat16)
            return jnp.asarray(short)[x], jnp.asarray(floats(200).astype(jnp.bfloat16))[x]

        self.check(exported(function), np.int32([2, 1, 0]), modes=[STATIC])

    def test_data_movement(self):
        def moves(x, i):
            return (
                (x[::2, 1:], x[::-1], x[:, i], jnp.take(x, i, 0, mode="clip"), jnp.tile(x, (2, 1)), x.T.ravel()),
                (x.at[i].add(1.0), x.at[:, 1].set(7.0), jax.vmap(lambda row, n: row.at[n].mul(3.0))(x, i)),
                (jnp.take_along_axis(x, i[:, None], 1), lax.pad(x, 9.0, [(1, 0, 1), (-1, 2, 0)])),
                (jnp.cumsum(x, 0), lax.cumsum(x, 1, reverse=True), lax.cummax(x, 1), lax.top_k(x, 2)),
            )

        also = [[floats(5, 4), ints(5, low=-3, high=4)]]
        self.check_export(moves, floats(3, 4), np.int32([2, -1, 0]), shapes=["n,4", "n"], also=also)

    def test_sorts(self):
        def sorts(x):
            return jnp.sort(x), jnp.argsort(x), jnp.argsort(x, 0, descending=True), lax.sort((x > 0, -x), num_keys=2)

        also = [[floats(1, 1)], [ints(3, 37).astype(np.float32)]]
        self.check_export(sorts, SPECIAL, shapes=["a,b"], also=also, tolerance=0)

    def test_the_index_of_an_updated_row_is_clamped(self):
        def update(x, i):
            return lax.dynamic_update_index_in_dim(x, x[0] * 2, i, 0)

        self.check_export(update, floats(3, 2), 7, shapes=["a,b", ""], also=[[floats(4, 3), i] for i in (-9, -1, 2)])

    def test_sharding_is_ignored(self):
        sharding = jax.NamedSharding(jax.sharding.Mesh(jax.devices()[:1], "a"), jax.P("a"))
        function = exported(lambda x: lax.with_sharding_constraint(x * 2, sharding))
        self.check(function, floats(3), modes=[STATIC], twin=lambda x: x * 2)

    def test_the_branch_for_the_cpu_is_taken(self):
        def function(x):
            return lax.platform_dependent(x, cpu=jnp.sin, default=jnp.cos)

        self.check(exported(function, native_serialization_platforms=("tpu", "cpu")), floats(3), modes=[STATIC])

    def test_a_polymorphic_export_can_be_reshaped(self):
        function = exported(lambda x: x.reshape(-1, 2) / x.shape[0], "2*n")
        model = self.check(function, floats(6), modes=[STATIC])
        model.reshape({"x0": [10]})
        x = floats(10)
        assert_same(run_model(model, {"x0:0": x})[0], x.reshape(-1, 2) / 10)


class RefusalTest(OracleTest):
    def test_operations_are_refused_by_name(self):
        for function, name in [
            (lambda x: jnp.linalg.eigh(x)[0], "custom call lapack_ssyevd"),
            (lambda x: abs(jnp.fft.rfft(x)), "complex<f32>"),
            (jnp.signbit, "bitcast_convert"),
            (lambda x: jax.random.randint(jax.random.key(x[0, 0].astype(int)), (2,), 0, 9), "shift"),
        ]:
            self.assertIn(name, self.refusal(exported(function), floats(2, 2)))

    def test_a_shape_assertion_that_fails(self):
        def odd(graph_def):
            graph_def.node[0].attr["shape"].shape.dim[0].size = 5

        message = self.refusal(exported(jnp.sin, "2*n"), floats(4), dynamic=[[None]], edit=odd)
        self.assertIn("Division had remainder 1", message)

    def test_a_static_export_cannot_be_reshaped(self):
        model = self.check(exported(lambda x: x[1:] * 2), floats(3), modes=[STATIC])
        with self.assertRaises(ConversionError):
            model.reshape({"x0": [5]})

    def test_a_damaged_module(self):
        def call(x):
            return xla.xla_call_module([x], version=9, module="ML\xefR", Sout=[[2]], Tout=[tf.float32])

        self.assertIn("damaged", self.refusal(call, floats(2)))

    def test_without_jaxlib(self):
        def call(x):
            return xla.xla_call_module([x], version=9, module="", Sout=[[2]], Tout=[tf.float32])

        with mock.patch.dict(sys.modules, {"jaxlib.mlir": None}):
            self.assertIn("pip install jaxlib", self.refusal(call, floats(2)))
