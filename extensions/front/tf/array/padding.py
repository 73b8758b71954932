"""Ops that pad or repeat a tensor."""

from __future__ import annotations

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.movement import Pad, Tile

from .._common.index_vectors import with_length
from ..strings._data_movement import moves_strings


def _pads(b: Builder, x: Value, paddings: Value) -> tuple[Value, Value]:
    """The padding at the beginning of each axis, and at the end."""
    paddings.expect_rank(2, "the paddings")
    pairs = paddings if paddings.shape == (x.rank, 2) else b.reshape(paddings, [x.rank, 2])
    return b.vector(b.gather(pairs, 0, 1)), b.vector(b.gather(pairs, 1, 1))


@extractor("Pad", "PadV2")
@moves_strings
def pad(b: Builder, node: SourceNode, x: Value, paddings: Value, fill: Value | None = None) -> Value:
    return b.pad(x, *_pads(b, x, paddings), fill or 0) if x.rank else x


@extractor("MirrorPad")
@moves_strings
def mirror_pad(b: Builder, node: SourceNode, x: Value, paddings: Value) -> Value:
    mode = node.text("mode")
    if mode not in ("REFLECT", "SYMMETRIC"):
        raise ModelError(f"the mode must be REFLECT or SYMMETRIC, but is {mode!r}.")
    return b(Pad(x, *_pads(b, x, paddings), pad_mode=mode.lower())) if x.rank else x


@extractor("Tile")
@moves_strings
def tile(b: Builder, node: SourceNode, x: Value, multiples: Value) -> Value:
    if not x.rank:
        return x
    return b(Tile(x, with_length(b, multiples, x.rank)))
