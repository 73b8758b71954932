"""Ops that treat the two parts of a complex tensor alike: they move, choose or add elements, or read a shape."""

from __future__ import annotations

from typing import Any

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex
from mo.ir.value import Value
from mo.ops.builder import Builder

_MOVING = """Reshape ExpandDims Squeeze Transpose Slice StridedSlice Pack Unpack Concat ConcatV2 Split SplitV Gather
    GatherV2 GatherNd MatrixBandPart Pad PadV2 MirrorPad Tile Reverse ReverseV2 ReverseSequence Roll SpaceToBatchND
    BatchToSpaceND SpaceToBatch BatchToSpace DepthToSpace SpaceToDepth Fill BroadcastTo OneHot ZerosLike Select
    SelectV2"""
_ADDING = "Add AddV2 AddN AccumulateNV2 BiasAdd Sub Neg Sum Mean Cumsum ScatterNd"


def _on_part(node: SourceNode, items: tuple[Complex | Value, ...], part: int) -> Any:
    operands = [item.parts()[part] if isinstance(item, Complex) else item for item in items]
    return node.scope.apply(node.op, *operands, **node.own_attrs())


@extractor(*_MOVING.split(), *_ADDING.split(), accepts=(Complex, Value))
def part_by_part(b: Builder, node: SourceNode, *items: Complex | Value) -> Complex | list[Complex]:
    real, imag = _on_part(node, items, 0), _on_part(node, items, 1)
    return Complex(real, imag) if isinstance(real, Value) else list(map(Complex, real, imag))


@extractor("Shape", "ShapeN", "Size", "Rank", accepts=(Complex,))
def shape(b: Builder, node: SourceNode, *items: Complex) -> Value | list[Value]:
    return _on_part(node, items, 0)
