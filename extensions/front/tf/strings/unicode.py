"""Between UTF-8 strings and code points."""

from __future__ import annotations

from mo.errors import CUT_IT_OFF, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._bytes import cumulative, packed, unpacked, with_spare
from ._folding import folds
from ._stream import END, joined, last_index, shaped_like, stream_of, where, without_spare
from ._utf8 import LAST_CODE_POINT, decoded, encoded

_LIMITS = 'Only UTF-8. With `errors="strict"`, invalid input is replaced and not reported.'


def _require_utf8(node: SourceNode, attribute: str) -> None:
    if node.text(attribute).replace("-", "").lower() != "utf8":
        raise UnsupportedError(f"its {attribute} is {node.text(attribute)!r}, and only UTF-8 is supported.", CUT_IT_OFF)


def _code_points(b: Builder, node: SourceNode, x: Value) -> tuple[Value, Value, Value]:
    """Row splits, code points, and their offsets in their strings. The last two end with a spare element."""
    _require_utf8(node, "input_encoding")
    stream = stream_of(b, unpacked(b, x))
    offsets, points, is_valid, _ = decoded(b, stream.codes, strict=True)
    if node.flag("replace_control_characters"):
        is_valid = b.logical_and(is_valid, b.greater(points, 0x1F))
    is_end = b.equal(b.gather(stream.codes, offsets), END)
    is_kept = is_valid if node.text("errors") == "ignore" else b.logical_not(is_end)
    counts = b.gather(cumulative(b, is_kept), where(b, is_end))
    splits = b.concat([b.const([0], i32), without_spare(b, counts)], 0)
    begins = b.gather(stream.begins, cumulative(b, is_end, exclusive=True))
    kept = where(b, b.logical_or(is_kept, b.equal(offsets, last_index(b, stream.codes))))
    points = b.select(is_valid, points, node.integer("replacement_char"))
    return splits, b.gather(points, kept), b.gather(b.sub(offsets, begins), kept)


def _strings(b: Builder, node: SourceNode, points: Value, starts: Value, stops: Value) -> Value:
    """The strings of these slices of the code points, which end with a spare element."""
    _require_utf8(node, "output_encoding")
    is_surrogate = b.logical_and(b.greater_equal(points, 0xD800), b.less_equal(points, 0xDFFF))
    is_invalid = b.logical_or(is_surrogate, b.logical_or(b.less(points, 0), b.greater(points, LAST_CODE_POINT)))
    replacement = node.integer("replacement_char")
    if 0xD800 <= replacement <= 0xDFFF:
        raise UnsupportedError("its replacement_char is a surrogate, which UTF-8 cannot encode.", CUT_IT_OFF)
    characters = encoded(b, b.select(is_invalid, replacement, points))
    if node.text("errors") == "ignore":
        characters = characters._replace(begins=b.select(is_invalid, characters.ends, characters.begins))
    return packed(b, joined(b, characters, starts, stops))


@extractor("UnicodeDecode", "UnicodeDecodeWithOffsets", limits=_LIMITS)
@folds
def unicode_decode(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    splits, points, offsets = _code_points(b, node, x)
    splits = b.reshape(splits, [b.add(b.size_of(x), 1)])
    results = [b.cast(splits, node.dtype("Tsplits")), without_spare(b, points)]
    return results if node.op == "UnicodeDecode" else [*results, b.cast(without_spare(b, offsets), i64)]


@extractor("UnicodeEncode", limits=_LIMITS)
@folds
def unicode_encode(b: Builder, node: SourceNode, points: Value, splits: Value) -> Value:
    return _strings(b, node, with_spare(b, points, 0), without_spare(b, splits), b.slice(splits, 0, 1, None))


@extractor("UnicodeTranscode", limits=_LIMITS)
@folds
def unicode_transcode(b: Builder, node: SourceNode, x: Value) -> Value:
    splits, points, _ = _code_points(b, node, x)
    stops = b.slice(with_spare(b, splits, 0), 0, 1, None)
    return _strings(b, node, points, shaped_like(b, splits, x), shaped_like(b, stops, x))
