"""Ops that treat each element alone: arithmetic, comparisons, logic and casts."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.op import ALL_PORTS, Op
from mo.ir.tensor import Elementwise, Tensor
from mo.ir.types import DType, TensorType, boolean, broadcast, is_float, is_integer
from mo.ir.value import Value, common_dtype


class Pointwise(Op):
    """Operands broadcast, and the order of axes does not matter."""

    function: ClassVar[Callable[..., Any]]
    layout_ports = ALL_PORTS

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return type(self).function(*arrays)

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return [Elementwise(self.evaluate, self.output.dtype, tensors)]


class Unary(Pointwise):
    x: Value

    def infer(self) -> TensorType:
        return self.x.type


class Binary(Pointwise):
    x: Value
    y: Value
    auto_broadcast: str = "numpy"

    def infer(self) -> TensorType:
        return TensorType(common_dtype(self.x, self.y), broadcast(self.x.shape, self.y.shape))


class Comparison(Binary):
    exact_ports = ALL_PORTS

    def infer(self) -> TensorType:
        return TensorType(boolean, super().infer().shape)


class Abs(Unary, opset=1):
    function = np.abs


class Negative(Unary, opset=1):
    function = np.negative
    symbolic_ports = ALL_PORTS


class Sign(Unary, opset=1):
    function = np.sign


class Exp(Unary, opset=1):
    function = np.exp


class Log(Unary, opset=1):
    function = np.log


class Sqrt(Unary, opset=1):
    function = np.sqrt


class Erf(Unary, opset=1):
    function = np.vectorize(math.erf, [float])


class Floor(Unary, opset=1):
    function = np.floor
    exact_ports = ALL_PORTS


class Ceiling(Unary, opset=1):
    function = np.ceil
    exact_ports = ALL_PORTS


class Round(Unary, opset=5):
    mode: str = "half_to_even"

    exact_ports = ALL_PORTS

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        (x,) = arrays
        if self.mode == "half_to_even":
            return np.rint(x)
        return np.where(np.abs(x - np.trunc(x)) == 0.5, np.trunc(x) + np.sign(x), np.rint(x))


class LogicalNot(Unary, opset=1):
    function = np.logical_not


class FloatTest(Unary):
    def infer(self) -> TensorType:
        return TensorType(boolean, self.x.shape)


class IsNaN(FloatTest, opset=10):
    function = np.isnan


class IsInf(FloatTest, opset=10):
    function = np.isinf


class IsFinite(FloatTest, opset=10):
    function = np.isfinite


class Add(Binary, opset=1):
    function = np.add
    symbolic_ports = ALL_PORTS


class Subtract(Binary, opset=1):
    function = np.subtract
    symbolic_ports = ALL_PORTS


class Multiply(Binary, opset=1):
    function = np.multiply
    symbolic_ports = ALL_PORTS


class Divide(Binary, opset=1):
    m_pythondiv: bool = True  # whether integers round down, or else toward zero

    symbolic_ports = ALL_PORTS

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        x, y = arrays
        if is_float(self.x.dtype):
            return x / y
        return x // y if self.m_pythondiv else (x - np.fmod(x, y)) // y

    def evaluate_symbolic(self, *arrays: np.ndarray) -> np.ndarray | None:
        x, y = arrays
        rounds_down = self.m_pythondiv or all(dims.low(size) >= 0 for size in [*x.flat, *y.flat])
        return x // y if rounds_down and 0 not in y.flat else None


class FloorMod(Binary, opset=1):
    """The remainder has the sign of the divisor."""

    function = np.mod
    symbolic_ports = ALL_PORTS
    exact_ports = ALL_PORTS


class Mod(Binary, opset=1):
    """The remainder has the sign of the dividend."""

    function = np.fmod
    exact_ports = ALL_PORTS


class Power(Binary, opset=1):
    exact_ports = (1,)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        x, y = arrays
        # The CPU plugin takes a square root here, which differs from a power at -0 and at minus infinity.
        return 1 / np.sqrt(x) if not y.ndim and y == -0.5 else np.power(x, y)


class SquaredDifference(Binary, opset=1):
    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return np.square(np.subtract(*arrays))


class Maximum(Binary, opset=1):
    function = np.maximum
    symbolic_ports = ALL_PORTS

    def evaluate_symbolic(self, *arrays: np.ndarray) -> Any:
        return np.frompyfunc(dims.maximum, 2, 1)(*arrays)


class Minimum(Binary, opset=1):
    function = np.minimum
    symbolic_ports = ALL_PORTS

    def evaluate_symbolic(self, *arrays: np.ndarray) -> Any:
        return np.frompyfunc(dims.minimum, 2, 1)(*arrays)


class LogicalAnd(Binary, opset=1):
    function = np.logical_and


class LogicalOr(Binary, opset=1):
    function = np.logical_or


class LogicalXor(Binary, opset=2):
    function = np.logical_xor


class Equal(Comparison, opset=1):
    function = np.equal


class NotEqual(Comparison, opset=1):
    function = np.not_equal


class Less(Comparison, opset=1):
    function = np.less


class LessEqual(Comparison, opset=1):
    function = np.less_equal


class Greater(Comparison, opset=1):
    function = np.greater


class GreaterEqual(Comparison, opset=1):
    function = np.greater_equal


class Select(Pointwise, opset=1):
    """The condition may not be larger than the branches: `Builder.select` sees to that."""

    condition: Value
    then: Value
    otherwise: Value
    auto_broadcast: str = "numpy"

    symbolic_ports = (1, 2)

    def infer(self) -> TensorType:
        if self.condition.dtype != boolean:
            raise ShapeError(f"the condition must be boolean, but is {self.condition.type}.")
        shape = broadcast(self.then.shape, self.otherwise.shape)
        broadcast(shape, self.condition.shape)
        return TensorType(common_dtype(self.then, self.otherwise), shape)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return np.where(*arrays)

    def known_outputs(self) -> list[np.ndarray] | None:
        """Whichever of two shapes is chosen, it has the dimensions on which they agree."""
        sides = self.then, self.otherwise
        shapes = all(x.partial is not None and x.shape == self.output.shape for x in sides)
        if not shapes or self.condition.known is not None or self.output.rank != 1:
            return None
        pairs = zip(self.then.entries(), self.otherwise.entries(), strict=True)
        return [np.array([a if a == b else dims.unknown(-np.inf) for a, b in pairs], object)]


class Convert(Pointwise, opset=1):
    x: Value
    destination_type: DType

    symbolic_ports = ALL_PORTS

    def infer(self) -> TensorType:
        return TensorType(self.destination_type, self.x.shape)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return arrays[0].astype(self.destination_type)

    def known_outputs(self) -> list[np.ndarray] | None:
        is_flag = self.x.dtype == boolean and not self.x.rank and self.x.known is None
        return [np.array(dims.unknown(0, 1), object)] if is_flag and is_integer(self.destination_type) else None

    def evaluate_symbolic(self, *arrays: np.ndarray) -> np.ndarray | None:
        keeps_dims = is_integer(self.destination_type) and self.destination_type.itemsize >= 4
        return arrays[0] if keeps_dims else None


def is_power_of_two(value: Value) -> bool:
    """Whether `value` is one constant by which floats divide exactly."""
    return value.scalar is not None and math.frexp(value.scalar)[0] == 0.5
