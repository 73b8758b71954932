"""A string constant in the .bin: the count, the offsets of each start and of the last end, and the bytes."""

from __future__ import annotations

import itertools

import numpy as np


def pack_strings(array: np.ndarray) -> bytes:
    offsets = itertools.accumulate(map(len, array.flat), initial=0)
    return np.array([array.size, *offsets], "<i4").tobytes() + b"".join(array.flat)


def unpack_strings(raw: memoryview, count: int, format_version: int) -> list[bytes]:
    terminator = 1 if format_version == 1 else 0  # version 1 wrote a NUL after each string, which is no part of it
    header, text = raw[: 4 * (count + 2)], raw[4 * (count + 2) :]
    numbers = np.frombuffer(header, "<i4").tolist()
    spans = list(itertools.pairwise(numbers[1:]))
    if numbers[:2] != [count, 0] or len(spans) != count or not all(a + terminator <= b <= len(text) for a, b in spans):
        raise ValueError(f"the constant does not hold {count} strings")
    return [bytes(text[start : end - terminator]) for start, end in spans]
