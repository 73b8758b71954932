"""Keeps the CPU plugin from confusing two uses of the same weights."""

from __future__ import annotations

import zlib

from mo.ir.op import Op
from mo.ir.tensor import Tensor
from mo.ir.value import Value
from mo.middle.rules import apply_rules, rule
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution, TransposedConvolution
from mo.ops.matmul import MatMul
from mo.ops.pseudo import DequantizeLinear


@workaround(seen_in="2026.5", whole_model=True)
def transpose_shared_square_weights(b: Builder) -> None:
    """MatMul(x, W), MatMul(y, W, transpose_b) -> MatMul(x, W), MatMul(y, transposed W), for a square constant W

    The cache of repacked weights ignores the flag, so both layers compute with the matrix of whichever is prepared
    first. Tied weights and gradients have this pattern. Equal constants share their bytes in the .bin, also across
    bodies, so any two of one shape are taken to be the same.
    """
    ops = [op for graph in b.graph.nested() for op in graph if isinstance(op, MatMul) and _has_square_weights(op)]
    plain = {op.b.shape[-1] for op in ops if not op.transpose_b}
    clashing: dict[Op, None] = dict.fromkeys(op for op in ops if op.transpose_b and op.b.shape[-1] in plain)

    @rule(MatMul)
    def transpose(inner: Builder, op: MatMul) -> Value | None:
        return inner(op.replace(b=inner.move_axis(op.b, -1, -2), transpose_b=False)) if op in clashing else None

    for graph in dict.fromkeys(op.graph for op in clashing):
        apply_rules(Builder(graph, b.warnings), [transpose])


def _stored(weights: Value) -> Tensor | None:
    """The data of constant weights. If they are quantised, those are the integers."""
    return weights.producer.x.tensor if isinstance(weights.producer, DequantizeLinear) else weights.tensor


def _has_square_weights(op: MatMul) -> bool:
    *batch, rows, columns = op.b.shape
    return _stored(op.b) is not None and rows == columns != 1 and all(dim == 1 for dim in batch)


@workaround(seen_in="2026.5", whole_model=True)
def negate_shared_convolution_weights(b: Builder) -> None:
    """Convolution(x, W), ConvolutionBackpropData(y, W) -> Convolution(x, W), 0 - ConvolutionBackpropData(y, -W)

    With as many input as output channels, the cache of repacked weights takes one layer's for the other's.
    """
    ops = [op for graph in b.graph.nested() for op in graph if isinstance(op, AnyConvolution) and _keeps_channels(op)]
    shapes = {op.inputs[1].shape for op in ops if isinstance(op, TransposedConvolution)}
    checksums = {
        op: zlib.crc32(weights.array().tobytes())
        for op in ops
        if (weights := _stored(op.inputs[1])) is not None and weights.shape in shapes
    }
    forward = {checksum for op, checksum in checksums.items() if not isinstance(op, TransposedConvolution)}
    clashing = dict.fromkeys(
        op for op in checksums if isinstance(op, TransposedConvolution) and checksums[op] in forward
    )

    @rule(TransposedConvolution)
    def negate(inner: Builder, op: TransposedConvolution) -> Value | None:
        if op not in clashing:
            return None
        x, weights, *others = op.inputs
        return inner.sub(0, inner(op.with_inputs([x, inner.mul(weights, -1), *others])))

    for graph in dict.fromkeys(op.graph for op in clashing):
        apply_rules(Builder(graph, b.warnings), [negate])


def _keeps_channels(op: AnyConvolution) -> bool:
    x, weights = op.inputs[:2]
    first, second = weights.shape[weights.rank - x.rank :][:2]  # after the axis of groups, if there is one
    return first == second != 1
