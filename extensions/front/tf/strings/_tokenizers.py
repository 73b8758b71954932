"""General regular expressions, through the RegexNormalization of openvino-tokenizers.

That op does not check its UTF-8, and leaves a string as it is if the result would be more than four times as long. So
standard ops escape the invalid bytes first, and the op writes one-byte markers, which standard ops expand afterwards.
"""

from __future__ import annotations

import re

import numpy as np

from mo.errors import UnsupportedError
from mo.ir.types import i32, i64, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceLogicalOr
from mo.ops.tokenizers import RegexNormalization

from ._bytes import Unpacked, compacted, packed_in_order, unpacked, with_spare
from ._code_points import continuations, decoded, shifted, substituted
from ._re2 import ESCAPED, MARKERS, refusal, translate

_BYTES = [bytes([byte]) for byte in range(256)]
_MOST_GROWTH = 4


def regex_replace(b: Builder, x: Value, pattern: bytes, rewrite: bytes, replace_global: bool) -> Value:
    parts = _rewrite_parts(pattern, rewrite)
    references = [part for part in parts if isinstance(part, int)]
    literals = [part for part in parts if isinstance(part, bytes)]
    translated = translate(pattern, references)
    markers = dict(zip(dict.fromkeys(literals), MARKERS, strict=False))
    copies = max(translated.copies + references.count(0), not translated.shortest)
    growth = copies + (len(literals) / max(translated.shortest, 1) if replace_global else 0)
    if growth > _MOST_GROWTH or len(markers) < len(set(literals)):
        raise refusal(pattern, "its rewrite has too many parts for the buffer of openvino-tokenizers")
    replacement = "".join(
        chr(markers[part]) if isinstance(part, bytes) else f"${{g{part}}}" if part else "${0}" for part in parts
    )
    # A group that took no part in the match is an error, so an empty one of the same name stands in for it.
    stand_ins = "".join(f"(?<g{number}>)" for number in sorted(set(references) - {0}))
    # RE2 skips an empty match where the last match ended, and tries no longer one there.
    search = f"(?:{translated.text})" if translated.shortest else rf"(?>{translated.text})(?!\G(?!\A))"
    result = _normalized(b, _escaped(b, x), f"(?J){search}{stand_ins}", replacement, replace_global)
    return packed_in_order(b, _unescaped(b, result, markers), x)


def regex_full_match(b: Builder, x: Value, pattern: bytes) -> Value:
    search = rf"\A(?:{translate(pattern).text})\z"
    begins, ends, symbols = _normalized(b, _escaped(b, x), search, chr(MARKERS[0]), False)
    is_marked = b.equal(b.cast(b.gather(symbols, begins), i32), MARKERS[0])
    return b.reshape(b.slice(b.logical_and(is_marked, b.less(begins, ends)), 0, 0, -1), b.shape_of(x))


def _rewrite_parts(pattern: bytes, rewrite: bytes) -> list[bytes | int]:
    """Its texts, and the numbers of the groups that it refers to."""
    parts: list[bytes | int] = []
    for number, literal, stray in re.findall(rb"\\(\d)|((?:[^\\]|\\\\)+)|(\\)", rewrite):
        if stray:
            raise refusal(pattern, "a backslash in its rewrite is followed by neither a digit nor a backslash")
        parts.append(int(number) if number else literal.replace(b"\\\\", b"\\"))
    return parts


def _normalized(b: Builder, text: Unpacked, search: str, replacement: str, replace_global: bool) -> Unpacked:
    """The op says nothing when PCRE2 runs out of stack or steps. So a second one marks the end of every string that
    it gets through, and a mismatch of shapes fails the inference if a mark is missing.
    """
    probe = _applied(b, text, rf"{search}|\z", chr(MARKERS[0]), True)
    last = b.cast(b.gather(probe.symbols, b.maximum(b.sub(probe.ends, 1), 0)), i32)
    is_unmarked = b.logical_or(b.not_equal(last, MARKERS[0]), b.equal(probe.begins, probe.ends))
    has_failed = b.cast(b.reduce(ReduceLogicalOr, is_unmarked, [0]), i64)
    result = _applied(b, text, search, replacement, replace_global)
    # With the spare string there are two or more, so this does not broadcast.
    negatives = b.cast(b.range(-1, b.sub(b.sub(-1, has_failed), b.dim(text.begins, 0)), -1), i32)
    origin, b.origin = b.origin, f"{b.origin}/string_too_long_for_regular_expression"  # OpenVINO's error names it
    begins = b.maximum(result.begins, negatives)
    b.origin = origin
    return result._replace(begins=begins)


def _applied(b: Builder, text: Unpacked, search: str, replacement: str, replace_global: bool) -> Unpacked:
    # The CPU plugin would skip the op for an empty constant, so an empty group stands for an empty replacement.
    texts = (search, replacement) if replacement else (f"{search}(?<empty>)", "${empty}")
    pattern, rewrite = (b.const(np.frombuffer(part.encode(), u8)) for part in texts)
    begins, ends, symbols = b.multi(RegexNormalization(*text, pattern, rewrite, replace_global))
    return Unpacked(begins, ends, with_spare(b, symbols, 0))


def _escaped(b: Builder, x: Value) -> Unpacked:
    if x.tensor is not None:
        cause = "OpenVINO cannot read a model that applies this regular expression to a constant."
        raise UnsupportedError(cause, "Apply it before you export the model, or make the strings an input.")
    text = compacted(b, unpacked(b, x))
    codes, lengths, is_valid = decoded(b, text)
    is_marker = b.logical_and(b.greater_equal(codes, MARKERS[0]), b.less_equal(codes, MARKERS[-1]))
    stays = b.mul(is_valid, b.cast(b.logical_and(b.less(codes, ESCAPED), b.logical_not(is_marker)), i32))
    is_escaped = b.sub(1, b.add(stays, continuations(b, b.mul(lengths, stays))))
    choices = b.add(b.cast(text.symbols, i32), b.mul(is_escaped, 256))
    return substituted(b, text, choices, _BYTES + [chr(ESCAPED + byte).encode() for byte in range(256)])


def _unescaped(b: Builder, text: Unpacked, markers: dict[bytes, int]) -> Unpacked:
    first = b.cast(text.symbols, i32)
    second, third, fourth = (shifted(b, first, distance) for distance in (1, 2, 3))
    lead, next_byte, lowest, _ = chr(ESCAPED).encode()
    starts = b.logical_and(b.equal(first, lead), b.equal(second, next_byte))
    starts = b.logical_and(starts, b.greater_equal(third, lowest))
    original = b.add(b.mul(b.sub(third, lowest), 64), b.sub(fourth, 0x80))
    is_dropped = b.not_equal(continuations(b, b.mul(b.cast(starts, i32), 4)), 0)
    expanded = _BYTES.copy()
    for literal, marker in markers.items():
        expanded[marker] = literal
    choices = b.select(starts, b.add(original, 256), b.select(is_dropped, b.const(512, i32), first))
    return substituted(b, text, choices, [*expanded, *_BYTES, b""])
