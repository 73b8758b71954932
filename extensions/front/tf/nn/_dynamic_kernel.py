"""Convolutions whose filter has a dynamic shape, which the CPU plugin's kernels cannot take."""

from __future__ import annotations

from collections.abc import Sequence

from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder

from .._common.coordinates import unraveled, volume
from .._common.data_format import DataFormat
from .._common.float_math import as_float


class DynamicKernel:
    """A Loop over the kernel's positions. Each iteration gathers the pixels under one, and adds their MatMul with it.

    For each spatial axis, a [kernel, result] table has the input coordinates, which are out of range in the padding.
    """

    def __init__(
        self, b: Builder, node: SourceNode, layout: DataFormat, filters: Value, dilations: Sequence[int]
    ) -> None:
        filters.expect_rank(layout.rank, "the filter")
        self.b, self.layout, self.filters, self.dilations = b, layout, as_float(b, filters), dilations
        self.pads, self.strides = layout.padding(node), layout.spatial_attr(node, "strides")
        self.depthwise = "Depthwise" in node.op
        self.kernel = [b.dim(filters, axis) for axis in range(layout.rank - 2)]

    def convolved(self, x: Value) -> Value:
        b, tables = self.b, []
        for n, axis in enumerate(self.layout.spatial_axes):
            count, before = self._geometry(n, b.dim(x, axis))
            tables.append(b.add(b.sub(b.mul(b.range(0, count), self.strides[n]), before), self._offsets(n)))
        return self._summed(x, self._weights(b.dim(x, self.layout.channel_axis)), tables)

    def transposed(self, x: Value, sizes: Value, channels: Value | None) -> Value:
        b, tables = self.b, []
        for n, stride in enumerate(self.strides):
            size = b.cast(b.gather(sizes, n), i64)
            strided = b.sub(b.add(b.range(0, size), self._geometry(n, size)[1]), self._offsets(n))
            source = b.div(b.maximum(strided, 0), stride)
            tables.append(b.select(b.equal(b.mul(source, stride), strided), source, -1))
        weights = self._weights(b.dim(self.filters, -2) if channels is None else b.cast(channels, i64))
        return self._summed(x, b.transpose(weights, [0, 1, 3, 2]), tables)

    def _offsets(self, n: int) -> Value:
        b = self.b
        return b.unsqueeze(b.mul(b.range(0, self.kernel[n]), self.dilations[n]), [1])

    def _geometry(self, n: int, size: Value) -> tuple[Value, Value]:
        """The forward convolution's output dimension, and its padding before the input."""
        b, stride = self.b, self.strides[n]
        span = b.add(b.mul(b.sub(self.kernel[n], 1), self.dilations[n]), 1)
        if self.pads.auto_pad == "same_upper":
            count = b.div(b.add(size, stride - 1), stride)
            return count, b.div(b.maximum(b.sub(b.add(b.mul(b.sub(count, 1), stride), span), size), 0), 2)
        room = b.sub(b.add(size, self.pads.begin[n] + self.pads.end[n] + stride), span)
        return b.div(b.maximum(room, 0), stride), b.const(self.pads.begin[n])

    def _weights(self, channels: Value) -> Value:
        """[kernel positions, groups, inputs per group, outputs per group], for a forward input of `channels`."""
        b, positions = self.b, volume(self.b, self.kernel)
        inputs, outputs = b.dim(self.filters, -2), b.dim(self.filters, -1)
        if self.depthwise:
            return b.reshape(self.filters, [positions, inputs, 1, outputs])
        groups = _quotient(b, channels, inputs)
        grouped = b.reshape(self.filters, [positions, inputs, groups, _quotient(b, outputs, groups)])
        return b.transpose(grouped, [0, 2, 1, 3])

    def _summed(self, x: Value, weights: Value, tables: Sequence[Value]) -> Value:
        b, layout = self.b, self.layout
        data = b.move_axis(b.cast(x, weights.dtype), layout.channel_axis, -1)
        batch, sizes = b.dim(data, 0), [b.dim(data, axis) for axis in range(1, layout.rank - 1)]
        groups, inputs, outputs = (b.dim(weights, axis) for axis in (1, 2, 3))
        pixels, counts = volume(b, sizes), [b.dim(table, 1) for table in tables]
        data = b.transpose(b.reshape(data, [batch, pixels, groups, inputs]), [2, 0, 1, 3])
        data = b.pad(data, [0] * 4, [0, 0, 1, 0])  # a pixel of zeros, which the padding points to
        rows = b.mul(batch, volume(b, counts))

        def step(body: Builder, position: Value, total: Value) -> list[Value]:
            sources, inside = body.const(0), body.const(True)
            for table, size, index in zip(tables, sizes, unraveled(body, position, self.kernel), strict=True):
                own = body.gather(table, index)
                sources = body.add(body.mul(body.unsqueeze(sources, [-1]), size), own)
                in_range = body.logical_and(body.less_equal(0, own), body.less(own, size))
                inside = body.logical_and(body.unsqueeze(inside, [-1]), in_range)
            picked = body.gather(data, body.flatten(body.select(inside, sources, pixels)), 2)
            term = body.matmul(body.reshape(picked, [groups, rows, inputs]), body.gather(weights, position))
            return [body.add(total, term)]

        (total,) = nesting.repeat(b, b.dim(weights, 0), [b.full([groups, rows, outputs], 0, weights.dtype)], step)
        y = b.reshape(b.transpose(total, [1, 0, 2]), [batch, *counts, b.mul(groups, outputs)])
        return b.move_axis(b.cast(y, x.dtype), -1, layout.channel_axis)


def _quotient(b: Builder, x: Value, y: Value) -> Value:
    return b.div(x, b.maximum(y, 1))
