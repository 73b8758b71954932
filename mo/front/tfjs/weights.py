"""The weights manifest, which says where in the shards each constant is and how it is stored."""

from __future__ import annotations

import math
import sys
from pathlib import Path
from typing import Any

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.tfjs.document import expect, malformed, member
from mo.front.tfjs.shards import Bytes, map_shard, tensor_over
from mo.ir.mapped import allow_open_shards
from mo.ir.tensor import Elementwise, Stored, Tensor
from mo.ir.types import DType, boolean, f16, f32, i32, string, u8, u16, u32

_NUMBER_TYPES = ("float32", "float16", "int32", "uint8", "uint16", "complex64")
_QUANTIZED_TYPES = {"uint8": u8, "uint16": u16, "float16": f16}
_MAX_RANK = 32
_MAX_ELEMENTS = 1 << 48
_MOST_PADDING = 3  # bytes: some writers round a group up to whole words


def read_weights(json_path: Path, manifest: list[Any]) -> dict[str, Tensor]:
    """Every weight by name. Only strings are read now."""
    groups = [expect(group, dict, "each group of weights") for group in manifest]
    paths = [[expect(path, str, "each path") for path in member(group, "paths", list)] for group in groups]
    names = dict.fromkeys(name for listed in paths for name in listed)
    allow_open_shards(len(names))
    shards = {name: map_shard(json_path, name) for name in names}
    weights = {}
    for group, listed in zip(groups, paths, strict=True):
        reader = _GroupReader(listed, Bytes([shards[name] for name in listed]))
        for entry in member(group, "weights", list):
            name = member(expect(entry, dict, "each weight"), "name", str)
            try:
                weights[name] = reader.weight(entry)
            except (ModelError, UnsupportedError) as error:
                raise error.at(name, "Const") from None
        reader.finish()
    return weights


def converted(tensor: Tensor, dtype: DType) -> Tensor:
    return tensor if tensor.dtype == dtype else Elementwise(np.asarray, dtype, [tensor])


class _GroupReader:
    """Takes a group's weights from its shards, in order."""

    def __init__(self, names: list[str], data: Bytes) -> None:
        self.names, self.data, self.position = names, data, 0

    def weight(self, entry: dict[str, Any]) -> Tensor:
        kind, shape = member(entry, "dtype", str), _shape(entry)
        if quantization := member(entry, "quantization", dict):
            return self._dequantized(kind, shape, quantization)
        if kind == "string":
            return self._strings(shape)
        if kind == "bool":
            return converted(self._take(u8, shape), boolean)
        if kind not in _NUMBER_TYPES:
            raise malformed(f"{kind!r} is not a type of weight")
        return self._take(np.dtype(kind), shape)

    def finish(self) -> None:
        """Bytes left over mean that the shards belong to another export, whose weights would be misread."""
        listed, left = self.position, self.data.size - self.position
        if left > _MOST_PADDING or self._take(u8, [left]).array().any():
            raise self._misfit(f"more than the {listed:,} that are listed")

    def _take(self, dtype: DType, shape: list[int]) -> Tensor:
        start, length = self.position, math.prod(shape) * dtype.itemsize
        self._need(length)
        self.position += length
        return tensor_over(self.data.views(start, length), dtype, shape)

    def _need(self, length: int) -> None:
        if self.position + length > self.data.size:
            raise self._misfit(f"but at least {self.position + length:,} are needed")

    def _misfit(self, comparison: str) -> ModelError:
        shown = self.names if len(self.names) <= 3 else [self.names[0], "...", self.names[-1]]
        return ModelError(
            f"The weight shards {shown!r} hold {self.data.size:,} bytes, {comparison}.",
            "A shard is cut short, is a Git LFS pointer, or belongs to another export. Download them all again.",
        )

    def _strings(self, shape: list[int]) -> Tensor:
        """Each string follows its length."""
        self._need(math.prod(shape) * u32.itemsize)
        items = [self._bytes(int.from_bytes(self._bytes(u32.itemsize), "little")) for _ in range(math.prod(shape))]
        return Stored(np.array(items, string).reshape(shape))

    def _bytes(self, length: int) -> bytes:
        return self._take(u8, [length]).array().tobytes()

    def _dequantized(self, kind: str, shape: list[int], quantization: dict[str, Any]) -> Tensor:
        stored = member(quantization, "dtype", str)
        if stored not in _QUANTIZED_TYPES or kind not in ("float32", "int32") or (stored, kind) == ("float16", "int32"):
            raise UnsupportedError(
                f"a weight of type {kind!r} cannot be quantised to {stored!r}.", "Export it without quantisation."
            )
        codes = self._take(_QUANTIZED_TYPES[stored], shape)
        if stored == "float16":
            return converted(codes, f32)
        scale, lowest = _finite(quantization, "scale"), _finite(quantization, "min")
        # As in JavaScript: the arithmetic is in doubles, and halves round up.
        if kind == "int32":
            return Elementwise(lambda part: np.floor(part.astype(float) * scale + lowest + 0.5), i32, [codes])
        return Elementwise(lambda part: part.astype(float) * scale + lowest, f32, [codes])


def _shape(entry: dict[str, Any]) -> list[int]:
    shape = [expect(size, int, "each dimension of a weight") for size in member(entry, "shape", list)]
    if len(shape) > _MAX_RANK or min(shape, default=0) < 0 or math.prod(filter(None, shape)) > _MAX_ELEMENTS:
        raise malformed("the shape of a weight is negative or impossibly large")
    return shape


def _finite(quantization: dict[str, Any], name: str) -> float:
    number = member(quantization, name, float)
    if not abs(number) <= sys.float_info.max:
        raise malformed(f"the {name!r} of a quantised weight is not finite")
    return float(number)
