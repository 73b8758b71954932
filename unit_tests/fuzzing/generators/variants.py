"""The less common spellings of gradient, random, table and regular-expression ops, and a function of JAX."""

import numpy as np
import tensorflow as tf

from ..program import RANKS
from .operands import filled, fresh
from .table import SERVING, TEXT, generator

raw = tf.raw_ops


@generator(0.4, SERVING)
def activation_gradient_from_its_output(p):
    y = p.pick(["float32"], exact=True)
    function = p.choice(
        lambda g, y: raw.EluGrad(gradients=g, outputs=y),
        lambda g, y: raw.SeluGrad(gradients=g, outputs=y),
        lambda g, y: raw.InvGrad(y=y, dy=g),
    )
    p.apply(function, p.like(y), y, rounds=True)


@generator(0.4, SERVING)
def volume_gradient(p):
    x, kernel = fresh(p, None, (3, 3), (2, 2), (4, 4), (2, 2)), p.array([2, 1, 2, 2, 3])
    options = {"ksize": [1, 2, 1, 2, 1], "strides": [1, 1, 1, 2, 1], "padding": p.choice("SAME", "VALID")}
    window = {name: options[name] for name in ("strides", "padding")}
    function = p.choice(
        lambda x: raw.AvgPool3DGrad(orig_input_shape=tf.shape(x), grad=raw.AvgPool3D(input=x, **options), **options),
        lambda x: raw.MaxPool3DGrad(
            orig_input=x, orig_output=(y := raw.MaxPool3D(input=x, **options)), grad=y, **options
        ),
        lambda x: raw.Conv3DBackpropFilterV2(
            input=x, filter_sizes=kernel.shape, out_backprop=raw.Conv3D(input=x, filter=kernel, **window) / 16, **window
        ),
    )
    p.apply(function, x, rounds=True)


@generator(0.6, SERVING)
def image_gradient(p):
    x, scale = fresh(p, None, (4, 4), (3, 3), (2, 2)), p.array([2])
    options = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 1, 1], "padding": p.choice("SAME", "VALID")}
    norm = p.choice(raw.FusedBatchNormGrad, raw.FusedBatchNormGradV2)

    def with_argmax(x):
        y, argmax = raw.MaxPoolWithArgmax(input=x, **options)
        return raw.MaxPoolGradWithArgmax(input=x, grad=y, argmax=argmax, **options)

    function = p.choice(
        with_argmax,
        lambda x: raw.MaxPoolGradV2(
            orig_input=x, orig_output=(y := raw.MaxPool(input=x, **options)), grad=y, **options
        ),
        lambda x: raw.ResizeBicubicGrad(grads=x, original_image=x[:, :2, :2]),
        lambda x: norm(
            y_backprop=x, x=x, scale=scale, reserve_space_1=scale, reserve_space_2=np.abs(scale) + 1, is_training=False
        )[:3],
    )
    p.apply(function, x, rounds=True)


@generator(0.3, SERVING)
def random_from_a_seed(p):
    shape = p.integers(2, 1, 4)

    def from_key(seed):
        key, counter, algorithm = raw.StatelessRandomGetKeyCounterAlg(seed=seed)
        return raw.StatelessRandomUniformFullIntV2(shape=shape, key=key, counter=counter, alg=algorithm, dtype=tf.int32)

    function = p.choice(
        lambda seed: tf.bitwise.bitwise_and(from_key(seed), 1023),
        lambda seed: tf.bitwise.bitwise_and(
            raw.StatelessRandomUniformFullInt(shape=shape, seed=seed, dtype=tf.int32), 1023
        ),
        lambda seed: raw.StatelessRandomUniformInt(shape=shape, seed=seed, minval=-3, maxval=8),
        lambda seed: raw.StatelessTruncatedNormal(shape=shape, seed=seed),
    )
    p.apply(function, p.operand(p.integers(2, 0, 99), "int32"), rounds=True)


@generator(0.2, SERVING)
def anonymous_table(p):
    keys, values = np.int64([-3, 0, 2, 7]), p.array([4])

    def look_up(x):
        table = raw.AnonymousHashTable(key_dtype=tf.int64, value_dtype=tf.float32)
        fill = raw.LookupTableImportV2(table_handle=table, keys=keys, values=values)
        with tf.control_dependencies([fill] if fill else []):
            return raw.LookupTableFindV2(table_handle=table, keys=x, default_value=0.5)

    p.apply(look_up, p.pick(["int64"]))


@generator(0.3, SERVING)
def jax_function(p):
    import jax.numpy as jnp  # slow to import
    from jax.experimental import jax2tf

    x = filled(p, RANKS[1:4])
    function = p.choice(
        lambda x: jnp.tanh(x) * x.sum(-1, keepdims=True) / 16,
        lambda x: jnp.where(x > 100, x, -x).T,
        lambda x: jnp.concatenate([x, x[::-1] + 1]).max(-1),
    )
    shape = ",".join(f"d{axis}" for axis in range(x.rank))
    p.apply(jax2tf.convert(function, polymorphic_shapes=[shape], with_gradient=False), x, rounds=True)


@generator(0.5, TEXT)
def pattern_as_an_operand(p):
    x, pattern = p.pick(), p.choice("a", "[a-c]+", "^l", " ")
    replace = lambda x: raw.RegexReplace(input=x, pattern=pattern, rewrite="-")
    p.apply(p.choice(replace, lambda x: raw.RegexFullMatch(input=x, pattern=pattern)), x)
