"""The cast from f32 to f16. numpy's converts one element at a time, and would take most of a large conversion."""

from __future__ import annotations

import numpy as np

_CHUNK = 1 << 16  # elements: the temporaries stay in the cache
_FEW = 4096
_EXPONENT = np.uint32(0x7F800000)
_LEAST_NORMAL = 0x38800000  # 2^-14, below which f16's steps stop shrinking
_LARGEST_EXPONENT = 0x47000000  # 2^15
_DROPPED = np.uint32(13)  # bits of the mantissa


def to_half(array: np.ndarray) -> np.ndarray:
    """The same bits as `array.astype(float16)`, in row-major order."""
    with np.errstate(all="ignore"):
        if array.size < _FEW:
            return array.astype(np.float16, order="C")
        flat, result = np.ascontiguousarray(array).reshape(-1), np.empty(array.size, np.uint16)
        scratch = np.empty((4, min(_CHUNK, array.size)), np.uint32)
        scratch[3] = _LEAST_NORMAL  # an array, because numpy has no vector loop for the maximum with a scalar
        for start in range(0, array.size, _CHUNK):
            part = flat[start : start + _CHUNK]
            _cast(part, result[start : start + _CHUNK], scratch[:, : len(part)])
    return result.view(np.float16).reshape(array.shape)


def _cast(part: np.ndarray, out: np.ndarray, scratch: np.ndarray) -> None:
    """Adds to each number one so large that the sum is rounded to f16's steps, and its low 16 bits are the answer.

    The large number has the element's sign, an exponent 13 higher, and f16's sign and exponent in its low bits.
    """
    bits, magic, spare, least = scratch
    bits.view(np.float32)[:] = part  # weights in a file are rarely aligned, which would slow every step
    np.bitwise_and(bits, _EXPONENT, out=magic)
    if magic.max() > _LARGEST_EXPONENT:
        out.view(np.float16)[:] = part
        return
    np.maximum(magic, least, out=magic)
    magic += np.right_shift(magic, _DROPPED, out=spare)
    magic += np.uint32((13 << 23) - (_LEAST_NORMAL >> 13))
    np.right_shift(bits, np.uint32(31), out=spare)
    magic += np.multiply(spare, np.uint32(0x80008000), out=spare)
    np.add(bits.view(np.float32), magic.view(np.float32), out=bits.view(np.float32))
    out[:] = bits
