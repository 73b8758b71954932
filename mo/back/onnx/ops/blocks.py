"""Ops that move blocks of an image between its spatial axes and its batch or channels."""

from __future__ import annotations

import itertools

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.windows import padded_same
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops import blocks as ops
from mo.ops.reduction import ReduceProd
from mo.ops.window import spans


@translates(ops.DepthToSpace)
def depth_to_space(b: OnnxBuilder, op: ops.DepthToSpace) -> Value | None:
    mode = "DCR" if op.mode == "blocks_first" else "CRD"
    return b.node("DepthToSpace", op.x, like=op.output, blocksize=op.block_size, mode=mode) if op.x.rank == 4 else None


@translates(ops.SpaceToDepth)
def space_to_depth(b: OnnxBuilder, op: ops.SpaceToDepth) -> Value | None:
    is_onnx = op.x.rank == 4 and op.mode == "blocks_first"
    return b.node("SpaceToDepth", op.x, like=op.output, blocksize=op.block_size) if is_onnx else None


@translates(ops.SpaceToBatch)
def space_to_batch(b: OnnxBuilder, op: ops.SpaceToBatch) -> Value:
    x, blocks, axes = b.pad(op.x, op.begin, op.end), b.cast(op.block_shape, i64), range(1, op.x.rank)
    counts = b.div(b.shape_of(x), blocks)
    split = b.reshape(x, [b.dim(x, 0), *(b.gather(sizes, n) for n in axes for sizes in (counts, blocks))])
    moved = b.transpose(split, [*(2 * n for n in axes), 0, *(2 * n - 1 for n in axes)])
    return b.reshape(moved, [b.mul(b.dim(x, 0), b.reduce(ReduceProd, blocks, [0])), b.gather(counts, axes)])


@translates(ops.BatchToSpace)
def batch_to_space(b: OnnxBuilder, op: ops.BatchToSpace) -> Value:
    x, blocks, axes = op.x, b.cast(op.block_shape, i64), range(1, op.x.rank)
    batch = b.div(b.dim(x, 0), b.reduce(ReduceProd, blocks, [0]))
    split = b.reshape(x, [b.gather(blocks, axes), batch, b.dims(x, axes)])
    moved = b.transpose(split, [len(axes), *(axis for n in axes for axis in (len(axes) + n, n - 1))])
    shape = b.vector([batch, b.gather(b.mul(b.shape_of(x), blocks), axes)])
    return b.slices(b.reshape(moved, shape), range(x.rank), op.begin, b.sub(shape, b.cast(op.end, i64)))


@translates(ops.ExtractImagePatches)
def image_patches(b: OnnxBuilder, op: ops.ExtractImagePatches) -> Value:
    """A strided Slice for each place in the patch."""
    window = spans(op.sizes, op.rates)
    x = op.x if op.auto_pad == "valid" else padded_same(b, op.x, window, op.strides, op.auto_pad)
    last_starts = b.sub(b.dims(x, [2, 3]), b.ints([span - 1 for span in window]))
    places = itertools.product(*(range(0, span, rate) for span, rate in zip(window, op.rates, strict=True)))
    return b.concat([b.slices(x, [2, 3], at, b.add(last_starts, b.ints(at)), op.strides) for at in places], 1)
