"""The CPU runtime crashes while it compiles a Broadcast or a Fourier transform of a statically empty tensor."""

from __future__ import annotations

import numpy as np

from mo.ir.types import is_static, static
from mo.ir.value import Value
from mo.ops.builder import Builder


def constant_if_empty(b: Builder, source: Value, result: Value) -> Value:
    """`result`, or an empty constant if it and its `source` are both known to have no elements."""
    if 0 in source.shape and 0 in result.shape and is_static(result.shape):
        return b.const(np.empty(static(result.shape), result.dtype))
    return result
