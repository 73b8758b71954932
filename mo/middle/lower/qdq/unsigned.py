"""int8 activations become uint8, zero point and all: on x86, ONNX Runtime has integer kernels only for those."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.op import Op
from mo.ir.tensor import Elementwise
from mo.ir.types import i8, u8
from mo.ir.value import Value
from mo.middle.lower.linear_quantization import moved_ports, name_after
from mo.middle.lower.qdq.ties import is_odd_average, rounded_first
from mo.middle.lower.qdq.views import is_per_tensor
from mo.ops.builder import Builder
from mo.ops.movement import Concat, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear
from mo.ops.shape import ShapeOf, Transpose, View

_SHIFT = 128


def unsigned_constant(b: Builder, x: Value) -> Value:
    assert x.tensor is not None
    return b.const(Elementwise(lambda block: block.astype(u8) ^ _SHIFT, u8, [x.tensor]))


def unsigned_weights(b: Builder, op: DequantizeLinear) -> Value:
    """What `op` makes of a constant, from uint8."""
    x, zero_point = op.x, op.zero_point
    if x.dtype == i8:
        x, zero_point = unsigned_constant(b, x), b.add(zero_point, _SHIFT)
    return b(DequantizeLinear(x, op.scale, zero_point))


class _Twin(NamedTuple):
    """An int8 tensor as uint8."""

    value: Value
    scale: Value
    zero_point: Value  # of the int8


def make_activations_unsigned(b: Builder) -> None:
    twins = _Twins(b)
    for op in b.graph.ordered():
        b.origin = op.origin
        twins.visit(op)
    b.graph.remove_dead()


class _Twins:
    """Builds each tensor in both types. The one that nothing reads is dead code."""

    def __init__(self, b: Builder) -> None:
        self.b, self.known = b, dict[Value, _Twin]()

    def visit(self, op: Op) -> None:
        b = self.b
        if isinstance(op, QuantizeLinear) and op.output.dtype == i8 and is_per_tensor(op):
            # A pool's ties depend on where the integer zero is.
            has_stored_ties = op.ties == "away_stored" and not is_odd_average(op.x.producer)
            x, ties = (rounded_first(b, op), "even") if has_stored_ties else (op.x, op.ties)
            unsigned = b(QuantizeLinear(x, op.scale, b.add(op.zero_point, _SHIFT), u8, ties))
            self._replace(op.output, _Twin(unsigned, op.scale, op.zero_point))
        elif isinstance(op, DequantizeLinear) and op.x.dtype == i8 and op.x.tensor is None and is_per_tensor(op):
            real = self._real(
                self._twin(op.x, op.scale, op.zero_point)._replace(scale=op.scale, zero_point=op.zero_point)
            )
            b.graph.replace(op.output, real)
            name_after(real, op.x)
        elif isinstance(op, ShapeOf) and op.x in self.known:
            b.graph.set_input(op, 0, self.known[op.x].value)
        elif isinstance(op, View | Transpose | Slice | Split | VariadicSplit | Tile | Concat | Pad):
            self._move(op)

    def _move(self, op: Op) -> None:
        ports = moved_ports(op)
        found = next((self.known[x] for port, x in enumerate(op.inputs) if port in ports and x in self.known), None)
        if found is None:
            return
        scale, zero_point = self.b.scalar(found.scale), self.b.scalar(found.zero_point)
        inputs = [self._twin(x, scale, zero_point).value if port in ports else x for port, x in enumerate(op.inputs)]
        for signed, unsigned in zip(op.outputs, self.b.multi(op.with_inputs(inputs)), strict=True):
            self._replace(signed, _Twin(unsigned, scale, zero_point))

    def _twin(self, x: Value, scale: Value, zero_point: Value) -> _Twin:
        b = self.b
        if x.tensor is not None:
            return _Twin(unsigned_constant(b, x), scale, zero_point)
        if x not in self.known:
            real = b(DequantizeLinear(x, scale, zero_point))
            self.known[x] = _Twin(
                b(QuantizeLinear(real, scale, b.add(zero_point, _SHIFT), u8, "even")), scale, zero_point
            )
        return self.known[x]

    def _real(self, twin: _Twin) -> Value:
        return self.b(DequantizeLinear(twin.value, twin.scale, self.b.add(twin.zero_point, _SHIFT)))

    def _replace(self, old: Value, twin: _Twin) -> None:
        signed = self.b(QuantizeLinear(self._real(twin), twin.scale, twin.zero_point, i8, "even"))
        self.b.graph.replace(old, signed)
        self.known[signed] = twin
