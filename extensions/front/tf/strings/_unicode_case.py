"""Unicode's full case mapping, in standard ops. The CaseFold of openvino-tokenizers folds, which is another mapping."""

from __future__ import annotations

import functools

import numpy as np

from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate

from ._bytes import Unpacked, compacted, cumulative, packed_in_order, spread, unpacked
from ._code_points import continuations, decoded, looked_up, substituted

_BLOCK = 128
_CODE_POINTS = 0x110000
_WITH_CASE_PROPERTIES = (*range(0x20000), *range(0xE0000, 0xE0200))
# Choices of what replaces a byte. Those below 256 are the bytes themselves.
_NOTHING, _INVALID, _FINAL_SIGMA = 256, 257, 258
_CASED, _IGNORABLE = 1, 2
# Capital and small letters that Unicode 16 paired. TensorFlow's ICU knows them, and Python before 3.14 does not.
_RECENT_PAIRS = {0x1C89: 0x1C8A, 0xA7CB: 0x264, 0xA7CC: 0xA7CD, 0xA7DA: 0xA7DB, 0xA7DC: 0x19B} | {
    capital: capital + 32 for capital in range(0x10D50, 0x10D66)
}


@functools.cache
def _mapping(lower: bool) -> tuple[np.ndarray, list[bytes]]:
    """Each code point's choice, which is 0 if it stays, and the pieces to choose from."""
    choices = np.zeros(_CODE_POINTS, i32)
    pieces = [*(bytes([byte]) for byte in range(256)), b"", "\ufffd".encode(), "ς".encode()]
    recent = _RECENT_PAIRS if lower else {small: capital for capital, small in _RECENT_PAIRS.items()}
    for character in map(chr, _WITH_CASE_PROPERTIES):
        if (changed := (character.lower() if lower else character.upper()).translate(recent)) != character:
            choices[ord(character)] = len(pieces)
            pieces.append(changed.encode())
    return choices, pieces


@functools.cache
def _case_properties() -> np.ndarray:
    """Python shows Cased and Case_Ignorable only in how it lowers a sigma that follows."""
    properties = np.zeros(_CODE_POINTS, i32)
    for character in map(chr, _WITH_CASE_PROPERTIES):
        if f"A{character}Σ".lower().endswith("ς"):
            properties[ord(character)] = _CASED if f"{character}Σ".lower().endswith("ς") else _IGNORABLE
    properties[[*_RECENT_PAIRS, *_RECENT_PAIRS.values()]] = _CASED
    return properties


def _by_code_point(b: Builder, table: np.ndarray, codes: Value) -> Value:
    """Equal blocks are stored once, which makes a table of megabytes one of kilobytes."""
    numbers: dict[bytes, int] = {}
    starts = [numbers.setdefault(block.tobytes(), len(numbers)) * _BLOCK for block in table.reshape(-1, _BLOCK)]
    within = b.mod(codes, _BLOCK)
    start = looked_up(b, np.array(starts), b.div(b.sub(codes, within), _BLOCK))
    return looked_up(b, np.frombuffer(b"".join(numbers), i32), b.add(start, within))


def _is_final_sigma(b: Builder, text: Unpacked, codes: Value, is_start: Value, owners: Value) -> Value:
    """A sigma with a cased letter before it and none after it, if case-ignorable characters are skipped."""
    properties = _by_code_point(b, _case_properties(), codes)
    ranks = cumulative(b, b.mul(is_start, b.cast(b.not_equal(properties, _IGNORABLE), i32)))
    slots = b.full([b.add(b.size_of(text.symbols), 2)], 0, i32)
    cased_owners = b.mul(b.cast(b.equal(properties, _CASED), i32), owners)
    by_rank = b(ScatterNDUpdate(slots, b.unsqueeze(ranks, [1]), cased_owners, "sum"))
    before, after = (b.gather(by_rank, b.add(ranks, step)) for step in (-1, 1))
    return b.logical_and(b.equal(codes, ord("Σ")), b.logical_and(b.equal(before, owners), b.not_equal(after, owners)))


def change_case(b: Builder, x: Value, lower: bool) -> Value:
    """As TensorFlow does it with ICU: a string ends at its first NUL, and invalid UTF-8 becomes U+FFFD."""
    text = compacted(b, unpacked(b, x))
    symbols, size = b.cast(text.symbols, i32), b.size_of(text.symbols)
    codes, lengths, is_valid = decoded(b, text)
    codes, is_start = b.mul(codes, is_valid), b.sub(1, continuations(b, lengths))
    is_nul = b.cast(b.equal(symbols, 0), i32)
    nuls = cumulative(b, is_nul)
    is_kept = b.equal(nuls, spread(b, b.gather(b.sub(nuls, is_nul), text.begins), text.begins, size))

    table, pieces = _mapping(lower)
    choices = b.select(b.greater(is_start, is_valid), b.const(_INVALID, i32), _by_code_point(b, table, codes))
    if lower:
        owners = spread(b, b.add(b.cast(b.range(0, b.size_of(text.begins)), i32), 1), text.begins, size)
        choices = b.select(_is_final_sigma(b, text, codes, is_start, owners), b.const(_FINAL_SIGMA, i32), choices)
    is_changed = b.not_equal(choices, 0)
    is_replaced = b.not_equal(continuations(b, b.mul(lengths, b.cast(is_changed, i32))), 0)
    choices = b.select(is_changed, choices, symbols)
    choices = b.select(b.logical_and(is_kept, b.logical_not(is_replaced)), choices, _NOTHING)
    return packed_in_order(b, substituted(b, text, choices, pieces), x)
