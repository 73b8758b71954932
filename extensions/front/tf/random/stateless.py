"""Random ops that are functions of their seed, with the numbers of TensorFlow's CPU kernels."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, INT_MIN, DType, f32, i32, i64, is_integer, type_name, u32, u64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseXor
from mo.ops.builder import Builder
from mo.ops.control import ReadValue
from mo.ops.elementwise import Abs, Log, Sqrt
from mo.ops.reduction import CumSum, ReduceProd, ReduceSum
from mo.ops.targets import ByTarget, refuse_for_openvino
from mo.ops.trigonometry import Cos, Sin

from .._common.integers import floor_divmod
from ._philox import SplitUint64, Stream, bit_field, block_indices

SEED_LIMIT = "In OpenVINO, a seed that is not constant must fit in 32 bits."
_LIMITS = f"Only Philox, which is the default on a CPU. {SEED_LIMIT}"
_PHILOX, _DEFAULT_ALGORITHM = 1, 3
_MANTISSA_BITS = {"float32": 23, "float16": 10, "bfloat16": 7}
_TRUNCATION = 2
_RESERVED_BLOCKS = 256  # for each four truncated numbers
_TRIED_BLOCKS = 4  # these hold fewer than four numbers within the truncation once in 10^14 times
_STILL_RANDOM = (
    "its seed is a variable, so the model draws new random numbers in each inference, as it does in TensorFlow. "
    "If this is a Keras augmentation layer, the export left it on: convert the .keras file, in which it is off."
)

_FLOAT_OPS = "StatelessRandomUniform", "StatelessRandomNormal", "StatelessTruncatedNormal"
_INTEGER_OPS = "StatelessRandomUniformInt", "StatelessRandomUniformFullInt"
_FLOAT_LIMITS = f"Not float64. {_LIMITS}"
_INTEGER_LIMITS = f"For OpenVINO, the bounds must fit in 32 bits, and without bounds it is only int32. {_LIMITS}"


@extractor("StatelessRandomGetAlg")
def algorithm(b: Builder, node: SourceNode) -> Value:
    return b.const(_PHILOX, i32)


@extractor(
    "StatelessRandomGetKeyCounter",
    "StatelessRandomGetKeyCounterAlg",
    limits=f"{SEED_LIMIT} Only random ops can then read its key and counter.",
)
def key_and_counter(b: Builder, node: SourceNode, seed: Value) -> list[Value | SplitUint64]:
    if _reads_variable(seed) and not any(warning.endswith(_STILL_RANDOM) for warning in b.warnings):
        b.warn(_STILL_RANDOM)
    state = [
        SplitUint64(words) if words.ints is None else b.const(np.array(words.ints, "<i4").view("<u8"), u64)
        for words in Stream.from_seed(b, seed)
    ]
    return [*state, b.const(_PHILOX, i32)] if node.op.endswith("Alg") else state


def _reads_variable(seed: Value) -> bool:
    pending, seen = [seed], {seed}
    for value in pending:
        if isinstance(value.producer, ReadValue):
            return True
        operands = [x for x in value.producer.inputs if is_integer(x.dtype) and x not in seen]
        pending += operands
        seen.update(operands)
    return False


@extractor(*_FLOAT_OPS, limits=_FLOAT_LIMITS)
def floats_from_seed(b: Builder, node: SourceNode, shape: Value, seed: Value) -> Value:
    return _from_seed(node, shape, seed)


@extractor(*_INTEGER_OPS, limits=_INTEGER_LIMITS)
def integers_from_seed(b: Builder, node: SourceNode, shape: Value, seed: Value, *bounds: Value) -> Value:
    return _from_seed(node, shape, seed, *bounds)


def _from_seed(node: SourceNode, shape: Value, seed: Value, *bounds: Value) -> Value:
    state = node.scope.apply("StatelessRandomGetKeyCounterAlg", seed)
    return node.scope.apply(f"{node.op}V2", shape, *state, *bounds, dtype=node.integer("dtype"))


@extractor(*(f"{op}V2" for op in _FLOAT_OPS), accepts=(Value, SplitUint64), limits=_FLOAT_LIMITS)
def floats_from_key(
    b: Builder, node: SourceNode, shape: Value, key: Value | SplitUint64, counter: Value | SplitUint64, algorithm: Value
) -> Value:
    if (dtype := node.dtype("dtype")).name not in _MANTISSA_BITS:
        raise _unsupported_type(dtype, "float32")
    stream, count = _stream(b, key, counter, algorithm), _count(b, shape)
    if "Uniform" in node.op:
        numbers = _uniform(b, stream.words(b, count), _MANTISSA_BITS[dtype.name])
    elif "Truncated" in node.op:
        numbers = _truncated_normal(b, stream, count)
    else:
        numbers = _normal(b, stream.words(b, count))
    return b.cast(_shaped(b, numbers, shape), dtype)


@extractor(*(f"{op}V2" for op in _INTEGER_OPS), accepts=(Value, SplitUint64), limits=_INTEGER_LIMITS)
def integers_from_key(
    b: Builder,
    node: SourceNode,
    shape: Value,
    key: Value | SplitUint64,
    counter: Value | SplitUint64,
    algorithm: Value,
    *bounds: Value,
) -> Value:
    if (dtype := node.dtype("dtype")) not in ((i32, i64) if bounds else (i32, i64, u32, u64)):
        raise _unsupported_type(dtype, "int32")
    if not bounds and dtype != i32:
        error = _unsupported_type(dtype, "int32")
        refuse_for_openvino(b, error.cause, error.way_out)
    if any(not INT_MIN <= number <= INT_MAX for bound in bounds for number in bound.ints or ()):
        refuse_for_openvino(b, "the bounds need more than the CPU plugin's 32 bits.", "Draw the numbers as int32.")
    words = _stream(b, key, counter, algorithm).words(b, b.mul(_count(b, shape), dtype.itemsize // i32.itemsize))
    if not bounds:
        return _shaped(b, b.cast(words if dtype.itemsize == i32.itemsize else _joined(b, words), dtype), shape)
    drawn = b.cast(words, u32) if dtype == i32 else _joined(b, words)
    plain = b.add(b.cast(b.mod(drawn, b.cast(b.sub(bounds[1], bounds[0]), drawn.dtype)), dtype), bounds[0])
    return b(ByTarget(b.cast(_shaped(b, _bounded(b, words, dtype, *bounds), shape), dtype), _shaped(b, plain, shape)))


def _joined(b: Builder, words: Value) -> Value:
    """A u64 of each pair of words, the lower first."""
    lower, upper = (b.cast(b.cast(b.slice(words, 1, first, None, 2), u32), u64) for first in (0, 1))
    return b.add(lower, b.mul(upper, 2**32))


def _bounded(b: Builder, words: Value, dtype: DType, *bounds: Value) -> Value:
    """Numbers between the bounds, computed in 32 bits."""
    low, high = (b.cast(bound, i32) for bound in bounds)
    span = b.sub(high, low)
    if dtype == i32:
        offsets = _remainder(b, words, span)
    else:
        lower, upper = (b.slice(words, 1, first, None, 2) for first in (0, 1))
        offsets = _with_low_bits(b, _remainder(b, upper, span), lower, 32, span)
    return b.add(offsets, low)


def _unsupported_type(dtype: DType, instead: str) -> UnsupportedError:
    cause = f"the CPU plugin cannot compute TensorFlow's random numbers in {type_name(dtype)}."
    return UnsupportedError(cause, f"Draw them as {instead}.")


def _stream(b: Builder, key: Value | SplitUint64, counter: Value | SplitUint64, algorithm: Value) -> Stream:
    if algorithm.require_int("the algorithm") not in (_PHILOX, _DEFAULT_ALGORITHM):
        raise UnsupportedError("of TensorFlow's generators, only Philox is supported.")
    return Stream.from_key(b, key, counter)


def _count(b: Builder, shape: Value) -> Value:
    return b.reduce(ReduceProd, b.cast(shape, i64), [0])


def _shaped(b: Builder, numbers: Value, shape: Value) -> Value:
    return b.reshape(b.slice(b.flatten(numbers), 0, 0, _count(b, shape)), shape)


def _uniform(b: Builder, words: Value, bits: int = 23) -> Value:
    return b.mul(b.cast(bit_field(b, words, 0, bits), f32), 2.0**-bits)


def _normal(b: Builder, words: Value) -> Value:
    """The Box-Muller transform. Each pair of words gives a row of two numbers."""
    pairs = b.reshape(_uniform(b, words), [-1, 2])
    radius = b(Sqrt(b.mul(b(Log(b.maximum(b.slice(pairs, 1, 0, 1), 1e-7))), -2)))
    angle = b.mul(b.slice(pairs, 1, 1, 2), 2 * math.pi)
    return b.mul(b.concat([b(Sin(angle)), b(Cos(angle))], 1), radius)


def _truncated_normal(b: Builder, stream: Stream, count: Value) -> Value:
    """Each four numbers are the first four within the truncation, from a part of the stream that is their own."""
    starts = b.unsqueeze(b.mul(block_indices(b, count), _RESERVED_BLOCKS), [1])
    words = stream.blocks(b, b.flatten(b.add(starts, np.arange(_TRIED_BLOCKS))))
    candidates = b.reshape(_normal(b, words), [-1, 4 * _TRIED_BLOCKS])
    accepted = b(CumSum(b.cast(b.less(b(Abs(candidates)), _TRUNCATION), i32), b.const(1)))
    before = b.less_equal(b.unsqueeze(accepted, [1]), np.arange(4)[:, None])
    return b.gather(candidates, b.reduce(ReduceSum, b.cast(before, i32), [2]), 1, batch_dims=1)


def _remainder(b: Builder, words: Value, divisor: Value) -> Value:
    """`words % divisor`, both unsigned. Half a word is not negative, and is below any divisor that looks negative."""
    half = bit_field(b, words, 1, 31)
    rest = b.select(b.less(divisor, 0), half, floor_divmod(b, half, b.maximum(divisor, 1))[1])
    return _with_low_bits(b, rest, words, 1, divisor)


def _with_low_bits(b: Builder, rest: Value, words: Value, count: int, divisor: Value) -> Value:
    """Continues an unsigned long division, whose remainder is `rest`, with the lowest `count` bits of `words`."""
    for bit in reversed(range(count)):
        addend = b.add(rest, bit_field(b, words, bit, 1))
        room = b.sub(divisor, addend)
        fits = b.less(*(b.binary(BitwiseXor, x, -(2**31)) for x in (rest, room)))  # compares them as unsigned
        rest = b.add(b.sub(rest, room), b.mul(b.cast(fits, i32), divisor))
    return rest
