"""Expands a sparse constant. Its axes, and then those of its blocks, are stored as levels that are dense or CSR."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.tflite.schema import Table, damaged, member
from mo.ir.mapped import fetch
from mo.ir.types import DType

_FREE_ELEMENTS, _MAX_EXPANSION = 1 << 22, 10_000  # so that a damaged shape cannot exhaust the memory


def densified(sparsity: Table, shape: list[int], dtype: DType, content: np.ndarray, name: str) -> np.ndarray:
    values = content[: content.size - content.size % dtype.itemsize].view(dtype)
    if math.prod(shape) > max(_FREE_ELEMENTS, _MAX_EXPANSION * values.size):
        cause = f"this sparse constant stores fewer than 1 in {_MAX_EXPANSION:,} of its {math.prod(shape):,} elements."
        raise UnsupportedError(cause, "Unless the file is damaged, export it without EXPERIMENTAL_SPARSITY.").at(name)
    positions = np.zeros(1, np.int64)
    for level, size, stride in _levels(sparsity, shape, name):
        if member("DimensionType", level["format"]) == "DENSE":
            if level["dense_size"] != size:
                raise _inconsistent(name)
            positions = (positions[:, None] + np.arange(size) * stride).ravel()
        else:
            counts, indices = _compressed_rows(level, positions.size, size, name)
            positions = np.repeat(positions, counts) + indices * stride
    if positions.size > values.size:
        raise _inconsistent(name)
    dense = np.zeros(shape, dtype)
    dense.reshape(-1)[positions] = fetch(values[: positions.size])
    return dense


def _inconsistent(name: str) -> ModelError:
    return damaged(f"the indices of the sparse constant {name!r} do not fit its shape and its data")


def _levels(sparsity: Table, shape: list[int], name: str) -> list[tuple[Table, int, int]]:
    """Each level in the order of storage, with its dimension and its stride in the dense array."""
    order, blocked = sparsity["traversal_order"].tolist(), sparsity["block_map"].tolist()
    levels = sparsity["dim_metadata"]
    is_permutation = len(order) == len(levels) and sorted(order) == list(range(len(shape) + len(blocked)))
    if not is_permutation or 0 in shape or len(set(blocked) & set(range(len(shape)))) != len(blocked):
        raise _inconsistent(name)
    sizes, strides = list(shape), [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    for inner, axis in enumerate(blocked, len(shape)):
        block = levels[order.index(inner)]["dense_size"]
        if block < 1 or shape[axis] % block:
            raise _inconsistent(name)
        sizes.append(block)
        strides.append(strides[axis])
        sizes[axis] //= block
        strides[axis] *= block
    return [(level, sizes[axis], strides[axis]) for level, axis in zip(levels, order, strict=True)]


def _compressed_rows(level: Table, rows: int, size: int, name: str) -> tuple[np.ndarray, np.ndarray]:
    """How many entries each row has, and the indices of them all."""
    tables = [level.union(field, "SparseIndexVector") for field in ("array_segments", "array_indices")]
    segments, indices = (fetch(table["values"]).astype(np.int64) if table else np.empty(0, int) for table in tables)
    if segments.size <= rows or segments[0] or segments[rows] > indices.size:
        raise _inconsistent(name)
    counts, indices = np.diff(segments[: rows + 1]), indices[: segments[rows]]
    if ((counts < 0) | (counts > size)).any() or ((indices < 0) | (indices >= size)).any():
        raise _inconsistent(name)
    return counts, indices
