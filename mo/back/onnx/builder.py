"""Builds ONNX nodes, and registers the function that translates each IR op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mo.back.onnx.kernels import KERNELS, exact_type
from mo.back.onnx.node import Node
from mo.errors import UnsupportedError
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import Tensor
from mo.ir.types import DType, TensorType, f32, f64, is_float, type_name
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.movement import Concat, Slice
from mo.ops.shape import Transpose, View

Translation = Callable[[Any, Any], Value | Sequence[Value | None] | None]
Typed = Value | TensorType
_Function = TypeVar("_Function", bound=Translation)

USE_IR = "Cut it off with --input or --output, or convert to OpenVINO IR."
TRANSLATIONS: dict[type[Op], list[Translation]] = {}


def translates(*kinds: type[Op], fusion: bool = False) -> Callable[[_Function], _Function]:
    """Register `function(builder, op)`, which returns what replaces the op's outputs: nodes, or simpler IR ops.

    A fusion is tried first, and returns None to decline. Ops are translated from the outputs backwards, so an op's
    operands are still IR ops.
    """

    def register(function: _Function) -> _Function:
        for kind in kinds:
            known = TRANSLATIONS.setdefault(kind, [])
            known.insert(0 if fusion else len(known), function)
        return function

    return register


class NewerOpset(Exception):
    """The translation must start again."""

    def __init__(self, opset: int) -> None:
        self.opset = opset


class OnnxBuilder(Builder):
    def __init__(
        self,
        graph: Graph | None = None,
        warnings: list[str] | None = None,
        opset: int = 0,
        chosen: bool = False,
        originals: dict[Tensor, Tensor] | None = None,
    ) -> None:
        """`chosen` says whether the user chose the opset. `originals` collects what each rearranged constant was."""
        super().__init__(graph, warnings)
        self.opset, self.chosen, self.originals = opset, chosen, {} if originals is None else originals

    def multi(self, op: Op) -> tuple[Value, ...]:
        outputs = super().multi(op)
        if isinstance(op, View | Transpose | Slice | Concat) and (result := outputs[0].tensor):
            sources = {self.originals.get(x.tensor, x.tensor) for x in op.inputs if x.tensor and is_float(x.dtype)}
            if len(sources) == 1:
                self.originals[result] = sources.pop()
        return outputs

    def prefers(self, opset: int) -> bool:
        """Whether ops of this opset can be used. They can, unless the user chose an older one."""
        if opset > self.opset and not self.chosen:
            raise NewerOpset(opset)
        return opset <= self.opset

    def needs(self, opset: int) -> None:
        if not self.prefers(opset):
            way_out = f"Leave out --onnx_opset, or pass {opset} or later."
            raise UnsupportedError(f"ONNX has no exact form of it before opset {opset}.", way_out)

    def node(self, op_type: str, *inputs: Value | None, like: Typed, **attrs: Any) -> Value:
        """A node with one output, which has the type and shape of `like`. None leaves out an optional input."""
        return self.nodes(op_type, *inputs, like=[like], **attrs)[0]

    def nodes(self, op_type: str, *inputs: Value | None, like: Sequence[Typed], **attrs: Any) -> list[Value]:
        """Where ONNX Runtime lacks the kernel for a type, the node is wrapped in Casts."""
        operands, wanted = list(inputs), [TensorType(x.dtype, x.shape) for x in like]
        types = wanted
        if (kernel := KERNELS.get(op_type)) and (own := next(filter(None, operands[kernel.data])).dtype):
            used = exact_type(kernel, own) or self._narrower_type(op_type, own)
            if used != own:
                operands[kernel.data] = [self.cast(x, used) if x and x.dtype == own else x for x in inputs[kernel.data]]
                types = [x._replace(dtype=used) if x.dtype == own and kernel.typed_outputs else x for x in wanted]
        while operands and operands[-1] is None:
            operands.pop()
        omitted = tuple(n for n, x in enumerate(operands) if x is None)
        domain, _, name = op_type.rpartition(".")
        outputs = self.multi(Node(tuple(filter(None, operands)), name, attrs, types, omitted, domain=domain))
        return [self.cast(x, kind.dtype) for x, kind in zip(outputs, wanted, strict=True)]

    def _narrower_type(self, op_type: str, dtype: DType) -> DType:
        if dtype != f64:
            raise UnsupportedError(f"ONNX Runtime has no {op_type} of {type_name(dtype)}.", USE_IR)
        self.warn(f"ONNX Runtime has no {op_type} of f64, so it is computed in f32.")
        return f32
