"""Parses a StableHLO module into plain Python objects. Only this file uses jaxlib, and it compiles and runs nothing."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.ir.types import DType, bfloat16

_TYPES = {"i1": "bool", "f16": "float16", "f32": "float32", "f64": "float64"}
_TYPES |= {f"{sign}i{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_DIMENSION_NUMBERS = {
    "gather": "GatherDimensionNumbers",
    "scatter": "ScatterDimensionNumbers",
    "conv": "ConvDimensionNumbers",
    "dot": "DotDimensionNumbers",
}


class Variable:
    """An SSA value, with its declared type."""

    def __init__(self, element: str, shape: tuple[int | None, ...]) -> None:
        self.element, self.shape = element, shape

    @property
    def dtype(self) -> DType:
        if self.element == "bf16":
            return bfloat16()
        if self.element not in _TYPES:
            raise UnsupportedError(f"the type {self.element} is not supported.")
        return np.dtype(_TYPES[self.element])


class Operation(NamedTuple):
    name: str  # without the prefix "stablehlo.", and for a custom call its target with an "@"
    operands: list[Variable]
    results: list[Variable]
    attrs: dict[str, Any]
    regions: list[Region]


class Region(NamedTuple):
    """A function, or the body of an operation, which may use the variables around it."""

    arguments: list[Variable]
    operations: list[Operation]
    results: list[Variable]


def parse(bytecode: bytes) -> dict[str, Region]:
    """The module's functions by name. Their constants are views of MLIR's memory, which they keep alive."""
    try:
        from jaxlib.mlir import ir
        from jaxlib.mlir.dialects import sdy, stablehlo
    except ImportError as error:
        raise UnsupportedError(
            "it holds StableHLO, and reading that needs jaxlib.", "Install it: pip install jaxlib"
        ) from error
    context = ir.Context()
    context.allow_unregistered_dialects = True
    sdy.register_dialect(context)  # sharding annotations
    with context, context.attach_diagnostic_handler(lambda _: True):  # or MLIR prints them
        try:
            module = stablehlo.deserialize_portable_artifact(context, bytecode)
            module.operation.verify()
        except (ValueError, ir.MLIRError) as error:
            raise ModelError(
                f"its module is damaged, or is newer than StableHLO {stablehlo.get_current_version()}.",
                "Upgrade jaxlib (pip install --upgrade jaxlib), or export the model again.",
            ) from error
        parser, operations = _Parser(ir, stablehlo), [op.operation for op in module.body.operations]
        return {
            op.attributes["sym_name"].value: parser.region(op.regions[0]) for op in operations if op.name == "func.func"
        }


class _Parser:
    def __init__(self, ir: Any, stablehlo: Any) -> None:
        self.ir, self.stablehlo = ir, stablehlo
        self.variables: dict[Any, Variable] = {}

    def region(self, region: Any) -> Region:
        if len(region.blocks) != 1:
            raise ModelError("a function of its module does not have exactly one block.")
        (block,) = region.blocks
        arguments = [self._define(argument) for argument in block.arguments]
        *operations, terminator = (self._operation(op.operation) for op in block.operations)
        return Region(arguments, operations, terminator.operands)

    def _define(self, value: Any) -> Variable:
        if isinstance(declared := value.type, self.ir.RankedTensorType):
            variable = Variable(str(declared.element_type), tuple(None if n < 0 else n for n in declared.shape))
        else:
            variable = Variable(str(declared), ())
        self.variables[value] = variable
        return variable

    def _operation(self, op: Any) -> Operation:
        attrs = {name: self._attribute(op.attributes[name]) for name in op.attributes}
        name = op.name.removeprefix("stablehlo.")
        return Operation(
            f"@{attrs['call_target_name']}" if name == "custom_call" else name,
            [self.variables[operand] for operand in op.operands],
            [self._define(result) for result in op.results],
            attrs,
            [self.region(region) for region in op.regions],
        )

    def _attribute(self, attr: Any) -> Any:
        ir = self.ir
        if isinstance(attr, ir.DenseElementsAttr):
            return _array(attr)
        if isinstance(attr, ir.DenseI64ArrayAttr | ir.DenseBoolArrayAttr):
            return list(attr)
        if isinstance(attr, ir.ArrayAttr):
            return [self._attribute(item) for item in attr]
        if isinstance(attr, ir.DictAttr):
            return {item.name: self._attribute(item.attr) for item in attr}
        if isinstance(attr, ir.BoolAttr | ir.IntegerAttr | ir.FloatAttr | ir.FlatSymbolRefAttr):
            return attr.value
        if isinstance(attr, ir.StringAttr):
            return attr.value_bytes.decode(errors="replace")
        text = str(attr)
        if (match := re.match(r"#stablehlo\.(\w+)<", text)) and match[1] in _DIMENSION_NUMBERS:
            return getattr(self.stablehlo, _DIMENSION_NUMBERS[match[1]])(attr)
        return match[1] if (match := re.fullmatch(r"#stablehlo<\w+ (\w+)>", text)) else text  # an enum's member


def _array(attr: Any) -> np.ndarray | None:
    """None for a type that is not supported. A splat has strides of 0."""
    element, shape = str(attr.type.element_type), attr.type.shape
    if element != "bf16":
        return np.asarray(attr) if element in _TYPES else None
    # The bindings have no buffer for bfloat16. MLIR prints a long one as hexadecimal bytes, and a short one as a list.
    text = str(attr).removeprefix("dense<").rpartition("> :")[0]
    if text.startswith('"0x'):
        flat = np.frombuffer(bytes.fromhex(text[3:-1]), bfloat16())
    else:
        words = re.findall(r"[^\[\], ]+", text)
        flat = np.array([np.uint16(int(w, 16)).view(bfloat16()) if "x" in w else float(w) for w in words], bfloat16())
    return np.broadcast_to(flat[0], shape) if flat.size == 1 else flat.reshape(shape)
