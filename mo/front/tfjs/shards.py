"""The files that hold a TensorFlow.js model's weights. A group of them is one run of bytes, cut anywhere."""

from __future__ import annotations

import bisect
import itertools
import math
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mo.errors import ModelError
from mo.front.paths import confined
from mo.ir import mapped
from mo.ir.tensor import BLOCK_BYTES, Region, Stored, Tensor
from mo.ir.types import DType

_KEEP_TOGETHER = "Put every shard in the folder of the JSON file, and list it in 'weightsManifest' by its name."


def map_shard(json_path: Path, name: str) -> np.ndarray:
    """The bytes of a shard, which must be in the model's folder."""
    if "://" in name:
        raise ModelError(f"The weight shard {name!r} is a URL, and mo downloads nothing.", _KEEP_TOGETHER)
    path = confined(json_path.parent / name, json_path.parent, json_path)
    if not os.path.isfile(path):
        raise ModelError(f"The weight shard {name!r} is missing from {json_path.parent.absolute()}.", _KEEP_TOGETHER)
    return np.frombuffer(mapped.map_file(path), np.uint8)


class Bytes:
    """Arrays of bytes, read as if they were one."""

    def __init__(self, pieces: Sequence[np.ndarray]) -> None:
        self.pieces = pieces
        self._starts = [0, *itertools.accumulate(map(len, pieces))]
        self.size = self._starts[-1]

    def views(self, start: int, length: int) -> list[np.ndarray]:
        found = []
        while length:
            found.append(self.run_at(start)[:length])
            start, length = start + len(found[-1]), length - len(found[-1])
        return found

    def run_at(self, start: int) -> np.ndarray:
        """From `start` to the end of its piece."""
        index = bisect.bisect_right(self._starts, start) - 1
        return self.pieces[index][start - self._starts[index] :]


def tensor_over(views: Sequence[np.ndarray], dtype: DType, shape: Sequence[int]) -> Tensor:
    if len(views) > 1:
        return Spanning(Bytes(views), dtype, shape)
    return Stored(views[0].view(dtype).reshape(shape) if views else np.empty(shape, dtype))


class Spanning(Tensor):
    """A tensor whose bytes lie in several shards."""

    def __init__(self, data: Bytes, dtype: DType, shape: Sequence[int]) -> None:
        super().__init__(dtype, shape, [Stored(piece) for piece in data.pieces])
        self.data = data
        self.steps = 1  # the pieces are alternatives, not stages

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return Spanning(self.data, self.dtype, shape)

    def read(self, region: Region) -> np.ndarray:
        result = np.empty([part.stop - part.start for part in region], self.dtype)
        if result.size:
            self._fill(result, 0, self.shape, region)
        return result

    def _fill(self, result: np.ndarray, offset: int, shape: tuple[int, ...], region: Region) -> None:
        """Copy `region` of the array of `shape` at `offset`, touching only the rows that it needs."""
        if not shape:
            result[...] = np.concatenate([*map(mapped.fetch, self.data.views(offset, self.dtype.itemsize))]).view(
                self.dtype
            )[0]
            return
        row_bytes, done = math.prod(shape[1:]) * self.dtype.itemsize, 0
        while done < len(result):
            start = offset + (region[0].start + done) * row_bytes
            run = self.data.run_at(start)[: 4 * BLOCK_BYTES]
            rows = min(len(result) - done, len(run) // row_bytes)
            if rows:
                run = run[: rows * row_bytes]
                result[done : done + rows] = mapped.fetch(
                    run.view(self.dtype).reshape(rows, *shape[1:])[(slice(None), *region[1:])]
                )
            else:  # this row crosses into the next shard, or is huge
                self._fill(result[done, ...], start, shape[1:], region[1:])
            done += rows or 1
