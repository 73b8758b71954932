"""The gamma function's relatives and the inverse error function, as formulas that are accurate in float32."""

from __future__ import annotations

import functools
import math
import statistics
from collections.abc import Callable
from typing import Any

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Ceiling, Exp, IsInf, Log, Negative, Round, Sqrt
from mo.ops.formulas import evaluate_polynomial
from mo.ops.reduction import CumSum, ReduceLogicalOr, ReduceMax, ReduceSum
from mo.ops.trigonometry import Sin, Tan

from .._common.float_math import warn_of_single_precision

_FLOAT32 = "Computed in float32."
_BERNOULLI = 1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66  # B2, B4, ...
_MOST_ITERATIONS = 2000  # as in TensorFlow
_EPSILON, _TINY = 2.0**-23, 1e-30


def _in_float32(function: Callable[..., Value]) -> Callable[..., Value]:
    @functools.wraps(function)
    def widened(b: Builder, node: SourceNode, *inputs: Value) -> Value:
        warn_of_single_precision(b, inputs[0])
        return b.cast(function(b, node, *(b.cast(x, f32) for x in inputs)), inputs[0].dtype)

    return widened


def _fitted(b: Builder, function: Callable[[float], float], low: float, high: float, degree: int, x: Value) -> Value:
    """The polynomial that interpolates `function` at the Chebyshev points between `low` and `high`."""
    middle, radius = (low + high) / 2, (high - low) / 2
    chebyshev = np.polynomial.chebyshev
    series: Any = chebyshev.chebinterpolate(np.vectorize(lambda t: function(middle + radius * t)), degree)
    return evaluate_polynomial(b, chebyshev.cheb2poly(series)[::-1].tolist(), b.mul(b.sub(x, middle), 1 / radius))


def _fraction_of_pi(b: Builder, x: Value) -> Value:
    """`pi * x`, less whole multiples of pi, which are removed before they can be rounded."""
    return b.mul(b.sub(x, b(Round(x))), math.pi)


def _log_gamma(b: Builder, x: Value) -> Value:
    """For x >= 0. Up to 3 the zeros at 1 and 2 are factored out, and from there Stirling's series converges."""
    is_small, log = b.less(x, 1), b(Log(x))
    above_one = b.select(is_small, x, b.sub(x, 1))
    above_two = b.select(is_small, b.sub(x, 1), b.sub(x, 2))
    rest = _fitted(b, lambda t: math.lgamma(2 + t) / (t * (t + 1)), -1, 1, 11, above_two)
    near = b.sub(b.mul(b.mul(above_one, above_two), rest), b.select(is_small, log, 0))
    inverse = b.div(1, x)
    terms = [number / (2 * n * (2 * n - 1)) for n, number in enumerate(_BERNOULLI, 1)]
    series = b.mul(inverse, evaluate_polynomial(b, terms[::-1], b.mul(inverse, inverse)))
    far = b.add(b.mul(b.sub(x, 0.5), b.sub(log, 1)), b.add(series, (math.log(2 * math.pi) - 1) / 2))
    return b.select(b.less(x, 3), near, far)


@extractor("Lgamma", limits=f"{_FLOAT32} Near its zeros below -2, the error is absolute.")
@_in_float32
def log_gamma(b: Builder, node: SourceNode, x: Value) -> Value:
    is_negative = b.less(x, 0)
    direct = _log_gamma(b, b.select(is_negative, b.sub(1, x), x))
    reflected = b.sub(b.sub(math.log(math.pi), b(Log(b(Abs(b(Sin(_fraction_of_pi(b, x)))))))), direct)
    return b.select(b(IsInf(x)), math.inf, b.select(is_negative, reflected, direct))


@extractor("Digamma", limits=_FLOAT32)
@_in_float32
def digamma(b: Builder, node: SourceNode, x: Value) -> Value:
    """The asymptotic series at x + 6, and the recurrence down from there."""
    is_reflected = b.less_equal(x, 0)
    start = b.select(is_reflected, b.sub(1, x), x)
    steps = functools.reduce(b.add, (b.div(1, b.add(start, n)) for n in reversed(range(6))))
    inverse = b.div(1, far := b.add(start, 6))
    terms = [0.0, *(number / (2 * n) for n, number in enumerate(_BERNOULLI, 1))]
    series = b.add(b.mul(inverse, 0.5), evaluate_polynomial(b, terms[::-1], b.mul(inverse, inverse)))
    direct = b.sub(b.sub(b(Log(far)), series), steps)
    angle = _fraction_of_pi(b, x)
    reflected = b.select(b.equal(angle, 0), math.nan, b.sub(direct, b.div(math.pi, b(Tan(angle)))))
    return b.select(b.equal(x, 0), -math.inf, b.select(is_reflected, reflected, direct))


@extractor(
    "Zeta",
    limits=f"{_FLOAT32} A negative `q` takes memory in proportion to its magnitude. It gives the true value, as "
    "TensorFlow's float64 kernel does; the float32 kernel misses that for `q` below about -5.",
)
@_in_float32
def zeta(b: Builder, node: SourceNode, x: Value, q: Value) -> Value:
    """Hurwitz's sum, term by term until `q + n` exceeds 9, and then by the Euler-Maclaurin formula."""
    is_whole, has_pole = (b.equal(y, b(Round(y))) for y in (x, q))
    is_low = b.less_equal(q, 0)
    has_pole = b.logical_and(has_pole, is_low)
    below = b.select(b.logical_and(is_low, b.logical_not(has_pole)), b(Negative(q)), 0)
    count = b.add(b(Ceiling(b.reduce(ReduceMax, b.pad(b.flatten(below), [0], [1]), [0]))), 9)
    bases = b.add(b.unsqueeze(q, [-1]), b.cast(b.range(0, b.cast(count, i32)), f32))
    head = b.reduce(ReduceSum, b.power(bases, b.unsqueeze(b(Negative(x)), [-1])), [-1])
    end = b.add(q, count)
    # The terms lie along an axis: written out, they fuse into a kernel that needs more registers than AVX2 has.
    steps = [float(k) for k in range(2 * len(_BERNOULLI) - 1)]
    ratios = b.div(b.add(b.unsqueeze(x, [-1]), b.const(steps)), b.unsqueeze(end, [-1]))
    last = ratios.rank - 1
    factors = b(Exp(b.gather(b(CumSum(b(Log(ratios)), b.const(last))), b.ints(range(0, len(steps), 2)), last)))
    weights = b.const([number / math.factorial(2 * n) for n, number in enumerate(_BERNOULLI, 1)])
    tail = b.add(b.add(b.div(end, b.sub(x, 1)), 0.5), b.reduce(ReduceSum, b.mul(factors, weights), [-1]))
    power = b.power(end, b(Negative(x)))
    total = b.add(head, b.select(b.equal(power, 0), 0, b.mul(power, tail)))
    is_even = b.equal(b.mul(x, 0.5), b(Round(b.mul(x, 0.5))))
    total = b.select(has_pole, b.select(is_even, b.const(math.inf), math.nan), total)
    is_undefined = b.logical_or(b.less(x, 1), b.logical_and(is_low, b.logical_not(is_whole)))
    return b.select(b.equal(x, 1), math.inf, b.select(is_undefined, math.nan, total))


def _inverse_erf_ratio(w: float) -> float:
    """`erfinv(x) / x`, where `w = -log(1 - x^2)`."""
    x = math.sqrt(-math.expm1(-w))
    return -statistics.NormalDist().inv_cdf(math.exp(-w) / (2 + 2 * x)) / math.sqrt(2) / x


def _inverse_erf(b: Builder, x: Value, complement: Value) -> Value:
    """`complement` is `1 - x^2`, which the caller can compute without cancellation."""
    w = b(Negative(b(Log(complement))))
    centre, root = _fitted(b, _inverse_erf_ratio, 0, 5, 9, w), b(Sqrt(w))
    tail = b.mul(root, _fitted(b, lambda u: _inverse_erf_ratio(u**-2) * u, 0.095, 5**-0.5, 9, b.div(1, root)))
    return b.mul(x, b.select(b.less(w, 5), centre, tail))


@extractor("Erfinv", limits=_FLOAT32)
@_in_float32
def inverse_erf(b: Builder, node: SourceNode, x: Value) -> Value:
    return _inverse_erf(b, x, b.mul(b.sub(1, x), b.add(x, 1)))


@extractor("Ndtri", limits=_FLOAT32)
@_in_float32
def normal_quantile(b: Builder, node: SourceNode, p: Value) -> Value:
    return b.mul(_inverse_erf(b, b.sub(b.mul(p, 2), 1), b.mul(b.mul(p, 4), b.sub(1, p))), math.sqrt(2))


def _gamma_sums(b: Builder, a: Value, x: Value, is_upper: Value) -> Value:
    """The incomplete gamma function without its factor `x^a * exp(-x)`.

    The lower one is a series. The upper one is a continued fraction, evaluated by Lentz's method.
    """

    def step(b: Builder, n: Value, term: Value, series: Value, c: Value, d: Value, fraction: Value) -> list[Value]:
        term = b.select(is_upper, 0, b.mul(term, b.div(x, b.add(a, n))))
        numerator, denominator = b.mul(n, b.sub(a, n)), b.add(b.sub(x, a), b.add(b.mul(n, 2), 1))
        c, d = b.add(denominator, b.div(numerator, c)), b.div(1, b.add(denominator, b.mul(numerator, d)))
        factor = b.select(is_upper, b.mul(c, d), 1)
        is_moving = b.logical_or(b.less(b.mul(series, _EPSILON), term), b.less(2 * _EPSILON, b(Abs(b.sub(factor, 1)))))
        goes_on = b.logical_and(b.reduce(ReduceLogicalOr, is_moving, range(x.rank)), b.less(n, _MOST_ITERATIONS))
        return [goes_on, b.add(n, 1), term, b.add(series, term), c, d, b.mul(fraction, factor)]

    term, d = b.div(1, a), b.div(1, b.add(b.sub(x, a), 1))
    initial = [b.const(1.0), term, term, b.full_like(d, 1 / _TINY), d, d]
    _, _, series, _, _, fraction = nesting.loop(b, b.const(True), initial, step)
    return b.select(is_upper, fraction, series)


@extractor("Igamma", "Igammac", limits=f"{_FLOAT32} As in TensorFlow, the relative error grows to about 1e-6 * `a`.")
@_in_float32
def incomplete_gamma(b: Builder, node: SourceNode, a: Value, x: Value) -> Value:
    is_valid = b.logical_and(b.less(0, a), b.less_equal(0, x))
    is_ordinary = b.logical_and(is_valid, b.logical_not(b(IsInf(x))))
    safe_a, safe_x = (b.select(is_ordinary, y, 1) for y in (a, x))  # the others would keep the loop running
    is_upper = b.less(b.add(safe_a, 1), safe_x)
    factor = b(Exp(b.sub(b.sub(b.mul(safe_a, b(Log(safe_x))), safe_x), _log_gamma(b, safe_a))))
    part = b.mul(factor, _gamma_sums(b, safe_a, safe_x, is_upper))
    wants_upper = node.op == "Igammac"
    result = b.select(is_upper, *((part, b.sub(1, part)) if wants_upper else (b.sub(1, part), part)))
    result = b.select(is_ordinary, result, b.select(is_valid, b.const(float(not wants_upper)), math.nan))
    return result if wants_upper else b.select(b.equal(x, 0), 0, result)
