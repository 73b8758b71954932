"""Random numbers."""

from __future__ import annotations

import itertools
import zlib

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, f64, i64, is_float, u64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift, BitwiseXor
from mo.ops.control import Assign, ReadValue
from mo.ops.pseudo import UnseededUniform
from mo.ops.random import RandomUniform
from mo.ops.reduction import ReduceProd

_FRACTION = 2**23
_WORD = 2**32
_MULTIPLIERS = 0xD2511F53, 0xCD9E8D57  # of Philox 4x32-10
_KEY_STEPS = 0x9E3779B9, 0xBB67AE85
_BLOCKS_PER_NUMBER = 256  # that TensorFlow reserves at each call


@translates(RandomUniform)
def uniform(b: OnnxBuilder, op: RandomUniform) -> Value:
    if isinstance(op, UnseededUniform) or not (op.global_seed or op.op_seed):
        return _in_range(b, op, _runtime_words(b, op))
    if any(result.attributes()["names"] for result in b.graph.results) and b.prefers(18):  # a body has no state
        return _in_range(b, op, _philox_words(b, op))
    b.warn("in a loop, in a branch or in opset 17, a seed gives repeatable numbers, but not TensorFlow's.")
    return _in_range(b, op, _runtime_words(b, op, seed=float(_digest(op) % _FRACTION)))


def _in_range(b: OnnxBuilder, op: RandomUniform, words: Value) -> Value:
    span = b.sub(op.high, op.low)
    if is_float(op.output_type):
        y = b.mul(b.cast(b.mod(words, _FRACTION), op.output_type), b.mul(span, 1 / _FRACTION))
    else:
        y = b.cast(b.mod(words, b.cast(span, i64)), op.output_type)
    return y if op.low.scalar == 0 else b.add(y, op.low)


def _digest(op: RandomUniform) -> int:
    return zlib.crc32(f"{op.global_seed} {op.op_seed}".encode())


def _runtime_words(b: OnnxBuilder, op: RandomUniform, **attrs: float) -> Value:
    """ONNX Runtime's nodes start with nearly equal numbers, so each has a multiplier of its own, modulo a prime."""
    prime, like = 2**31 - 1, TensorType(f64, op.output.shape)
    drawn = b.node("RandomUniformLike", b.full(op.shape, 0, f64), like=like, high=float(2**31), **attrs)
    return b.mod(b.mul(b.cast(drawn, i64), _digest(op) % (prime - 1) + 1), prime)


def _philox_words(b: OnnxBuilder, op: RandomUniform) -> Value:
    """TensorFlow's generator, whose counter is a state variable. Each word has 32 bits."""
    taken = {x.attributes()["names"][0] for x in b.graph.parameters}
    name = next(x for x in (f"{op.origin}/counter_{n}" for n in itertools.count()) if f"state/{x}" not in taken)
    b.warn(f"it has a seed, so it repeats its numbers unless next_state/{name} is fed back as state/{name}.")
    count = b.reduce(ReduceProd, b.cast(op.shape, i64), [0])
    first = b(ReadValue(b.const(0, i64), name, i64, ()))
    b(Assign(b.add(first, b.mul(count, _BLOCKS_PER_NUMBER)), name))

    def halves(x: Value) -> list[Value]:
        return [b.binary(BitwiseAnd, x, _WORD - 1), b.binary(BitwiseRightShift, x, 32)]

    def mixed(x: Value, y: Value, key: int) -> Value:
        return b.binary(BitwiseXor, b.binary(BitwiseXor, x, y), key % _WORD)

    blocks = b.cast(b.add(b.range(0, b.div(b.add(count, 3), 4)), first), u64)
    words, keys = halves(blocks) + halves(b.const(op.op_seed % 2**64, u64)), [op.global_seed, op.global_seed >> 32]
    for _ in range(10):
        (low0, high0), (low2, high2) = (halves(b.mul(x, k)) for x, k in zip(words[::2], _MULTIPLIERS, strict=True))
        words = [mixed(high2, words[1], keys[0]), low2, mixed(high0, words[3], keys[1]), low0]
        keys = [key + step for key, step in zip(keys, _KEY_STEPS, strict=True)]
    return b.reshape(b.slice(b.flatten(b.stack([b.cast(x, i64) for x in words], 1)), 0, 0, count), op.shape)
