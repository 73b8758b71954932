"""Ops that move blocks of an image between its spatial axes and its batch or channels."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.dims import Dim
from mo.ir.op import Op, Permuter
from mo.ir.types import Shape, TensorType, shape_text
from mo.ir.value import Value
from mo.ops.shape import sizes_of
from mo.ops.window import spans, window_counts


def _divided(size: Dim, block: Dim, x: Value) -> Dim:
    if dims.high(block) < 1 or dims.provably_different(size % block, 0):
        raise ShapeError(f"cannot cut {shape_text(x.shape)} into blocks: {block} does not divide {size}.")
    return size // block


class BatchBlocks(Op):
    """Each operand has an entry for every axis. The batch's are a block of 1 and margins of 0."""

    x: Value
    block_shape: Value
    begin: Value
    end: Value

    layout_ports = (0,)

    def blocks_and_margins(self) -> tuple[Shape, Shape]:
        blocks, begin, end = map(sizes_of, self.inputs[1:])
        if not len(blocks) == len(begin) == len(end) == self.x.rank:
            raise ShapeError(f"the blocks {shape_text(blocks)} and their margins do not fit the rank of {self.x.type}.")
        return blocks, tuple(map(sum, zip(begin, end, strict=True)))

    def permuted(self, p: Permuter) -> Op | None:
        # The new batch counts through the blocked axes in their order.
        blocked = [stored for stored, block in zip(p.order, self.block_shape.entries(), strict=True) if block != 1]
        if p.order[0] != 0 or blocked != sorted(blocked):
            return None
        return self.with_inputs([p.data(self.x), *map(p.per_axis, self.inputs[1:])])


class SpaceToBatch(BatchBlocks, opset=2):
    """Pads with zeros by `begin` and `end`, then moves each place in a block to a batch entry of its own."""

    def infer(self) -> TensorType:
        blocks, pads = self.blocks_and_margins()
        axes = zip(self.x.shape[1:], pads[1:], blocks[1:], strict=True)
        sizes = [_divided(size + pad, block, self.x) for size, pad, block in axes]
        return TensorType(self.x.dtype, (self.x.shape[0] * dims.product(blocks), *sizes))


class BatchToSpace(BatchBlocks, opset=2):
    """The inverse of SpaceToBatch: it crops by `begin` and `end`."""

    def infer(self) -> TensorType:
        blocks, crops = self.blocks_and_margins()
        sizes = [size * block - crop for size, block, crop in zip(self.x.shape, blocks, crops, strict=True)]
        if any(dims.high(size) < 0 for size in sizes):
            raise ShapeError(f"cannot crop {shape_text(crops)} from the blocks of {shape_text(self.x.shape)}.")
        return TensorType(self.x.dtype, (_divided(self.x.shape[0], dims.product(blocks), self.x), *sizes[1:]))


class DepthBlocks(Op):
    """Data is [batch, channels, *spatial]."""

    x: Value
    block_size: int
    mode: str = "blocks_first"  # or "depth_first"


class DepthToSpace(DepthBlocks, opset=1):
    def infer(self) -> TensorType:
        batch, channels, *sizes = self.x.shape
        channels = _divided(channels, self.block_size ** len(sizes), self.x)
        return TensorType(self.x.dtype, (batch, channels, *(size * self.block_size for size in sizes)))


class SpaceToDepth(DepthBlocks, opset=1):
    def infer(self) -> TensorType:
        batch, channels, *sizes = self.x.shape
        sizes = [_divided(size, self.block_size, self.x) for size in sizes]
        return TensorType(self.x.dtype, (batch, channels * self.block_size ** len(sizes), *sizes))


class ExtractImagePatches(Op, opset=3):
    """Each patch of [batch, channels, height, width] becomes channels, in the order row, column, channel."""

    x: Value
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    rates: tuple[int, ...]
    auto_pad: str  # "valid", "same_upper" or "same_lower"

    def infer(self) -> TensorType:
        shape = self.x.expect_rank(4)
        counts = window_counts(shape[2:], spans(self.sizes, self.rates), self.strides, self.auto_pad)
        return TensorType(self.x.dtype, (shape[0], shape[1] * dims.product(self.sizes), *counts))
