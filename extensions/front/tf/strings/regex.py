"""Regular expressions. Those that need no backtracking become standard ops, and the rest need openvino-tokenizers."""

from __future__ import annotations

import re

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.targets import refuse_for_onnx
from mo.ops.whole_strings import RegexFullMatch

from . import _tokenizers
from ._bytes import Unpacked, compacted, either, packed, unpacked
from ._folding import folding
from ._matching import find_all, matches_whole, units_of
from ._patterns import Pattern, can_be_empty, is_ascii, parse
from ._stream import (
    attribute_bytes,
    constant_text,
    count_before,
    interleaved,
    literal,
    shaped_like,
    shifted,
    stream_of,
    where,
)

_LIMITS = (
    "The pattern is a constant. One with groups, flags or backtracking needs openvino-tokenizers and a variable input, "
    "and then no class matches a surrogate, an overlong form or a code point above U+10FFFF. ONNX can match such a "
    "pattern, but not replace it."
)


def _rewrite_parts(rewrite: bytes, pattern: Pattern) -> list[bytes | None] | None:
    """Literal parts, with None for the match itself. None if the rewrite is invalid."""
    parts: list[bytes | None] = []
    for token in re.findall(rb"\\.?|[^\\]+", rewrite):
        if token == rb"\0" or (token == rb"\1" and pattern.is_captured):
            parts.append(None)
        elif token == rb"\\" or not token.startswith(b"\\"):
            parts.append(token.removeprefix(b"\\"))
        else:
            return None
    return parts


def _replaced(b: Builder, x: Value, pattern: Pattern, parts: list[bytes | None], replace_global: bool) -> Value:
    """The stream is rebuilt from what precedes each match and the parts of its rewrite."""
    stream = stream_of(b, unpacked(b, x))
    starts, stops = find_all(b, units_of(b, stream, decode=not is_ascii(pattern)), pattern)
    if not replace_global:
        rows = count_before(b, stream, stream.ends, starts)
        firsts = where(b, b.not_equal(rows, shifted(b, rows, -1, -1)))
        starts, stops = b.gather(starts, firsts), b.gather(stops, firsts)
    gaps = Unpacked(shifted(b, stops, -1, 0), starts, stream.symbols)
    pieces = [gaps, *(Unpacked(starts, stops, stream.symbols) if part is None else literal(b, part) for part in parts)]
    offsets, _, symbols = compacted(b, interleaved(b, pieces, b.shape_of(starts)))

    def moved(places: Value) -> Value:
        gap = count_before(b, stream, starts, places)
        shift = b.sub(b.gather(offsets, b.mul(gap, len(pieces))), b.gather(gaps.begins, gap))
        return shaped_like(b, b.add(places, shift), x)

    return packed(b, Unpacked(moved(stream.begins), moved(stream.ends), symbols))


def _replace(b: Builder, node: SourceNode, x: Value, source: bytes, rewrite: bytes) -> Value:
    pattern = parse(source)
    if pattern and not can_be_empty(pattern) and (parts := _rewrite_parts(rewrite, pattern)) is not None:
        return _replaced(folding(b, x), x, pattern, parts, node.flag("replace_global"))
    refuse_for_onnx(
        b,
        "ONNX has no op that replaces the matches of a regular expression, and this one cannot be spelt out: it has "
        "groups or flags, needs backtracking, or matches the empty string.",
        "Apply it in your application and cut the model after this node with --input, or convert to OpenVINO IR.",
    )
    return _tokenizers.regex_replace(b, x, source, rewrite, node.flag("replace_global"))


def _full_match(b: Builder, x: Value, source: bytes) -> Value:
    return either(b, _full_match_of_bytes(b, x, source), RegexFullMatch(x, source))


def _full_match_of_bytes(b: Builder, x: Value, source: bytes) -> Value:
    if not (pattern := parse(source)):
        return _tokenizers.regex_full_match(b, x, source)
    b = folding(b, x)
    units = units_of(b, stream_of(b, unpacked(b, x)), decode=not is_ascii(pattern))
    return b.not_equal(shaped_like(b, b.cast(matches_whole(b, units, pattern), i32), x), 0)


@extractor("StaticRegexReplace", limits=_LIMITS)
def static_regex_replace(b: Builder, node: SourceNode, x: Value) -> Value:
    return _replace(b, node, x, attribute_bytes(node, "pattern"), attribute_bytes(node, "rewrite"))


@extractor("RegexReplace", limits=_LIMITS)
def regex_replace(b: Builder, node: SourceNode, x: Value, pattern: Value, rewrite: Value) -> Value:
    return _replace(b, node, x, constant_text(pattern, "the pattern"), constant_text(rewrite, "the rewrite"))


@extractor("StaticRegexFullMatch", limits=_LIMITS)
def static_regex_full_match(b: Builder, node: SourceNode, x: Value) -> Value:
    return _full_match(b, x, attribute_bytes(node, "pattern"))


@extractor("RegexFullMatch", limits=_LIMITS)
def regex_full_match(b: Builder, node: SourceNode, x: Value, pattern: Value) -> Value:
    return _full_match(b, x, constant_text(pattern, "the pattern"))
