"""Image decoders, whose input the front end has replaced by the pixels (see mo/front/tf/io/images.py)."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.input_ops import IMAGE_DECODERS
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import UnknownOpError
from mo.ir.types import f32, shape_text, string
from mo.ir.value import Value
from mo.ops.builder import Builder


@extractor(
    *IMAGE_DECODERS,
    limits="The input that it decodes takes the pixels of still images instead, so nothing else may read that input. "
    "`ratio` must be 1.",
)
def decode_image(b: Builder, node: SourceNode, pixels: Value) -> Value:
    if pixels.dtype == string:
        raise UnknownOpError
    if pixels.rank != 3:
        raise ShapeError(f"it decodes one image, but the pixels are {shape_text(pixels.shape)}.")
    if node.op == "DecodeImage" and node.dtype("dtype") == f32:
        return b.mul(b.cast(pixels, f32), 1 / 255)
    return pixels


@extractor("DecodeBase64", limits="Only between an input and the node that decodes or parses it.")
def decode_base64(b: Builder, node: SourceNode, pixels: Value) -> Value:
    if pixels.dtype == string:
        raise UnknownOpError
    return pixels
