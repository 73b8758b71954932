"""Turns a graph of IR ops into one of ONNX nodes, in the oldest opset that will do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.back.onnx import ops  # noqa: F401 (registers the translations)
from mo.back.onnx.builder import TRANSLATIONS, USE_IR, NewerOpset, OnnxBuilder, Translation
from mo.back.onnx.node import Node
from mo.back.onnx.refusal import OnnxRefusal
from mo.back.onnx.schema import IR_VERSIONS, newest_opset
from mo.errors import ConversionError, OptionError, UnsupportedError
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import Tensor
from mo.ir.value import Value
from mo.ops.const import Const
from mo.ops.parameter import Parameter, Result
from mo.target import OLDEST_OPSET

_FINAL = Node | Const | Parameter | Result


class Lowered(NamedTuple):
    graph: Graph  # of Nodes, constants, Parameters and Results
    opset: int
    warnings: list[str]
    source: Graph
    originals: dict[Tensor, Tensor]  # for each constant that only rearranges one of `source`, that one


def lower(graph: Graph, opset: int | None) -> Lowered:
    """`graph` is left as it is. The nodes that have no exact form are refused together."""
    if opset and opset not in IR_VERSIONS and opset > (newest := newest_opset()):
        raise OptionError(f"The onnx package knows no opset {opset}.", f"Pass at most {newest}, or upgrade it.")
    attempt = opset or OLDEST_OPSET
    while True:
        lowered = Lowered(graph.duplicate(), attempt, [], graph, {})
        try:
            pending, refused = [(lowered.graph, "")], dict[ConversionError, str]()
            for inner, owner in pending:  # outer ones first, because translating a Loop edits its body
                errors = _sweep(OnnxBuilder(inner, lowered.warnings, attempt, opset is not None, lowered.originals))
                refused |= {error: owner or error.node or "" for error in reversed(errors)}
                pending += [(body, owner or op.origin) for op in inner for body in op.bodies()]
        except NewerOpset as newer:
            attempt = newer.opset
        else:
            if refused:
                raise OnnxRefusal(refused)
            return lowered


def _sweep(b: OnnxBuilder) -> list[UnsupportedError]:
    """Returns the refusals, from the outputs backwards. Their ops stay as they are."""
    errors = []
    graph = b.graph
    graph.remove_dead()
    pending = [op for op in graph.ordered() if not isinstance(op, _FINAL)]
    while pending:
        if (op := pending.pop()) not in graph:
            continue
        b.origin = op.origin
        b.added.clear()
        try:
            replacements = _translated(b, op)
        except UnsupportedError as error:
            errors.append(error.at(op.origin))
            graph.remove_dead(b.added)
            continue
        except ConversionError as error:
            raise error.at(op.origin) from None
        for old, new in zip(op.outputs, replacements, strict=True):
            graph.replace(old, new or old)
        graph.remove(op)
        graph.remove_dead([*b.added, *(x.producer for x in op.inputs)])
        pending += [new for new in b.added if not isinstance(new, _FINAL)]
    return errors


def _translated(b: OnnxBuilder, op: Op) -> Sequence[Value | None]:
    for translate in _translations(type(op)):
        if (result := translate(b, op)) is not None:
            return [result] if isinstance(result, Value) else result
    raise UnsupportedError(f"standard ONNX has no exact form of its {op.type_name} layer.", USE_IR)


def _translations(kind: type[Op]) -> list[Translation]:
    """An extension's op may derive from one of ours and compute something else, so it has none."""
    bases = kind.__mro__ if kind.__module__.startswith("mo.ops.") else ()
    return [translate for base in bases for translate in TRANSLATIONS.get(base, ())]
