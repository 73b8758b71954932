"""Work-arounds for the OpenVINO kernels that have an absolute error of 1e-7 to 2e-6, however small their result.

They are replaced only where a consumer magnifies that error, because the CPU plugin fuses them into the layer before.
"""

from __future__ import annotations

import math

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.lower.pseudo_ops import widened
from mo.middle.rules import apply_rules, rule
from mo.middle.workarounds.barriers import source_after_folding, with_barrier
from mo.middle.workarounds.entry import workaround
from mo.middle.workarounds.magnification import gains
from mo.ops.activation import Clamp, Gelu, Relu, SoftPlus, Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Erf, Exp, Log, Multiply, Negative
from mo.ops.formulas import evaluate_polynomial
from mo.ops.pseudo import Erfc

# The gains, in bits, that bring each kernel's error to about 1e-4. In a hidden layer, 5e-4 is allowed.
_SOFTPLUS_GAIN, _ERF_GAIN, _HIDDEN_GAIN = 6, 9, 10

# Both are polynomials in x^2, highest power first: the series of 2 * atanh(x) / x, and a weighted least-squares fit of
# atanh(erf(x)) / x over 0 <= x <= 4.
_ATANH_SERIES = tuple(2 / n for n in (11, 9, 7, 5, 3, 1))
_ERF_FIT = (
    3.74434043e-09, 6.67558574e-08, -5.12570227e-06, 8.58656682e-05,
    -6.17103943e-04, -1.93557571e-04, 0.102769424, 1.12837926,
)  # fmt: skip


@workaround(seen_in="2026.5", whole_model=True)
def refine_tails(b: Builder) -> None:
    """SoftPlus, Erf, Gelu -> an accurate formula, where a consumer magnifies their error

    These kernels have an absolute error of up to 2e-6, however small the result. The error may be magnified in another
    body, so the whole model is analysed at once.
    """
    magnified = _magnified(b.graph)

    @rule(SoftPlus, Log, Erf, Gelu)
    def refine(inner: Builder, op: Op) -> Value | None:
        return _accurate(inner, op) if op in magnified else None

    for graph in dict.fromkeys(op.graph for op in magnified):
        apply_rules(Builder(graph, b.warnings), [refine])


def _magnified(graph: Graph) -> dict[Op, None]:
    """GELU and Mish are hidden layers, which a normalisation often follows. So only known magnifiers count for them."""
    hidden: dict[Op, tuple[Value, int]] = {}
    others: dict[Op, tuple[Value, int]] = {}
    for op in (op for inner in graph.nested() for op in inner if isinstance(op, SoftPlus | Log | Erf | Gelu)):
        if isinstance(op, Gelu) and op.approximation_mode == "ERF":  # the TANH form cancels in TensorFlow too
            hidden[op] = op.output, _HIDDEN_GAIN
        elif isinstance(op, Erf):
            others[op] = op.output, _ERF_GAIN
        elif x := _softplus_argument(op):
            mish = _mish(op.output, x)
            (hidden if mish else others)[op] = (mish, _HIDDEN_GAIN) if mish else (op.output, _SOFTPLUS_GAIN)
    magnified: dict[Op, None] = {}
    for group in hidden, others:
        found = gains(graph, [value for value, _ in group.values()], cautious=group is others)
        magnified |= {op: None for op, (value, allowed) in group.items() if found[value] > allowed}
    return magnified


def _softplus_argument(op: Op) -> Value | None:
    """The `x` of `SoftPlus(x)`, or of what OpenVINO may simplify to `Log(Exp(x) + 1)` and fuse into a SoftPlus."""
    if isinstance(op, Log):
        match source_after_folding(op.x):
            case Value(Exp(x)):
                return x
            case None:  # too far to look, so it may be one
                return op.x
    return op.x if isinstance(op, SoftPlus) else None


def _mish(softplus: Value, x: Value) -> Value | None:
    """`x * Tanh(softplus)`, if that is the only consumer."""
    match softplus.consumers:
        case [Tanh() as gate]:
            match gate.output.consumers:
                case [Multiply() as mish] if x in mish.inputs:
                    return mish.output
    return None


def _accurate(b: Builder, op: Op) -> Value:
    if isinstance(op, Log):
        return with_barrier(b, op)
    formula = _softplus if isinstance(op, SoftPlus) else _erf if isinstance(op, Erf) else _gelu
    return b.cast(formula(b, widened(b, op.inputs[0])), op.output.dtype)


def _softplus(b: Builder, x: Value) -> Value:
    """`SoftPlus(x)` -> `Relu(x) + 2 * atanh(e / (e + 2))`, where `e = Exp(-Abs(x))`. Atanh has no vector kernel."""
    power = b(Exp(b(Negative(b(Abs(x))))))
    ratio = b.div(power, b.add(power, 2))
    return b.add(b(Relu(x)), b.mul(ratio, evaluate_polynomial(b, _ATANH_SERIES, b.mul(ratio, ratio))))


def _erf(b: Builder, x: Value) -> Value:
    """`Erf(x)` -> `Tanh(x * p(x^2))`, because Tanh is accurate near 0."""
    return b(Tanh(b.mul(x, evaluate_polynomial(b, _ERF_FIT, b(Clamp(b.mul(x, x), 0.0, 16.0))))))


def _gelu(b: Builder, x: Value) -> Value:
    """`Gelu(x)` -> `x / 2 * Erfc(-x / sqrt(2))`."""
    return b.mul(b.mul(x, 0.5), b(Erfc(b.mul(x, -math.sqrt(0.5)))))
