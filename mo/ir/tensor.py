"""Constant data. Work on a large constant is recorded here, and done block by block when it is written."""

from __future__ import annotations

import itertools
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from mo.ir import mapped
from mo.ir.types import DType, Permutation, f32, inverse

Region: TypeAlias = tuple[slice, ...]  # a start and a stop for every axis

SMALL = 1024  # elements: values up to this size are computed at once
BLOCK_BYTES = 2 << 20
_LONG_RUN_BYTES = 16 << 10  # of adjacent elements, which is worth a system call of its own
_caching = threading.RLock()  # or each of the writer's threads would fill a cache with its own copy


def _part(array: np.ndarray, region: Region) -> np.ndarray:
    return array[region] if region else array


def _contains(outer: Region, inner: Region) -> bool:
    return all(a.start <= b.start and b.stop <= a.stop for a, b in zip(outer, inner, strict=True))


def _relative(region: Region, origin: Sequence[int]) -> Region:
    return tuple(slice(piece.start - start, piece.stop - start) for piece, start in zip(region, origin, strict=True))


class Tensor:
    """An immutable array whose elements may not have been read or computed yet."""

    def __init__(self, dtype: DType, shape: Sequence[int], sources: Sequence[Tensor] = ()) -> None:
        self.dtype, self.shape, self.sources = dtype, tuple(shape), tuple(sources)
        self.size = math.prod(self.shape)
        self.nbytes = self.size * dtype.itemsize
        self.steps: int = 1 + sum([source.steps for source in sources])  # how much one read sets off

    def read(self, region: Region) -> np.ndarray:
        raise NotImplementedError

    def whole(self) -> Region:
        return tuple(slice(0, size) for size in self.shape)

    def array(self) -> np.ndarray:
        """Every element. For a large tensor, prefer `blocks`."""
        return self.read(self.whole())

    def blocks(self) -> Iterator[Region]:
        """Regions of about `BLOCK_BYTES` that follow each other in row-major order."""
        whole = self.whole()
        if self.nbytes <= BLOCK_BYTES:
            yield whole
            return
        axis, row_bytes = 0, self.nbytes // self.shape[0]
        while row_bytes > BLOCK_BYTES:
            axis += 1
            row_bytes //= self.shape[axis]
        length, rows = self.shape[axis], BLOCK_BYTES // row_bytes
        for outer in itertools.product(*map(range, self.shape[:axis])):
            for start in range(0, length, rows):
                yield (*(slice(i, i + 1) for i in outer), slice(start, min(start + rows, length)), *whole[axis + 1 :])

    def stored(self) -> Iterator[Stored]:
        """The arrays that the elements come from."""
        for source in self.sources:
            yield from source.stored()

    def release(self) -> None:
        """Give back the memory that reading took."""
        for source in self.sources:
            source.release()

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return self if tuple(shape) == self.shape else Reshaped(self, shape)

    def transposed(self, order: Permutation) -> Tensor:
        moved = [axis for axis in order if self.shape[axis] != 1]
        if moved == sorted(moved):
            return self.reshaped([self.shape[axis] for axis in order])
        return Transposed(self, order)


class Stored(Tensor):
    """An array in memory, or a view of a mapped file."""

    def __init__(self, data: np.ndarray) -> None:
        super().__init__(data.dtype, data.shape)
        self.data = mapped.fetch(data) if data.size <= SMALL else data
        self._band: tuple[Region, np.ndarray] | None = None

    def read(self, region: Region) -> np.ndarray:
        part = _part(self.data, region)
        if part.flags.c_contiguous or part.size <= SMALL or part.size == self.size or not mapped.file_of(part):
            return mapped.fetch(part)
        cut = [axis for axis, piece in enumerate(region) if piece.stop - piece.start < self.shape[axis]]
        if self.data.flags.c_contiguous and part.shape[cut[-1]] * part.strides[cut[-1]] >= _LONG_RUN_BYTES:
            return mapped.fetch(part)
        with _caching:
            return self._read_columns(region, cut[-1], part.nbytes)

    def _read_columns(self, region: Region, axis: int, nbytes: int) -> np.ndarray:
        """Columns lie all over the file, so those of the next few blocks are fetched in the same pass."""
        if self._band is None or not _contains(self._band[0], region):
            self._band = None  # freed before the next one is allocated
            start, stop = region[axis].start, region[axis].stop
            budget = min(max(self.nbytes // 8, 3 * BLOCK_BYTES), 24 * BLOCK_BYTES)  # trades passes for memory
            stop = min(self.shape[axis], start + (stop - start) * max(1, budget // nbytes))
            wider = (*region[:axis], slice(start, stop), *region[axis + 1 :])
            self._band = wider, mapped.fetch(self.data[wider])
        band, data = self._band
        if all(piece.stop == outer.stop for piece, outer in zip(region, band, strict=True)):
            self._band = None
        return data[_relative(region, [outer.start for outer in band])].copy()

    def array(self) -> np.ndarray:
        """This may be a view of the file, which costs nothing until it is touched."""
        if file := mapped.file_of(self.data):
            file.check_unchanged()
        return self.data

    def stored(self) -> Iterator[Stored]:
        yield self

    def release(self) -> None:
        self._band = None
        mapped.release(self.data)

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return Stored(self.data.reshape(shape)) if self.data.flags.c_contiguous else super().reshaped(shape)


class Transposed(Tensor):
    def __init__(self, source: Tensor, order: Permutation) -> None:
        super().__init__(source.dtype, [source.shape[axis] for axis in order], [source])
        self.order = order

    def read(self, region: Region) -> np.ndarray:
        return self.sources[0].read(tuple(region[axis] for axis in inverse(self.order))).transpose(self.order)

    def transposed(self, order: Permutation) -> Tensor:
        return self.sources[0].transposed(tuple(self.order[axis] for axis in order))


class Reshaped(Tensor):
    def __init__(self, source: Tensor, shape: Sequence[int]) -> None:
        super().__init__(source.dtype, shape, [source])

    def read(self, region: Region) -> np.ndarray:
        (source,) = self.sources
        if not (self.shape and source.shape and self.size):
            return _part(source.array().reshape(self.shape), region)
        row, source_row = self.size // self.shape[0], self.size // source.shape[0]
        start, stop = region[0].start * row, region[0].stop * row
        first, last = start // source_row, -(-stop // source_row)
        flat = source.read((slice(first, last), *source.whole()[1:])).reshape(-1)
        rows = flat[start - first * source_row : stop - first * source_row].reshape(-1, *self.shape[1:])
        return rows[(slice(None), *region[1:])]

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return self.sources[0].reshaped(shape)


class Widened(Tensor):
    """An FP32 constant that its file held as FP16. It is written back as it was."""

    def __init__(self, half: Tensor) -> None:
        super().__init__(f32, half.shape, [half])
        self.half = half

    def read(self, region: Region) -> np.ndarray:
        return self.half.read(region).astype(f32)

    def reshaped(self, shape: Sequence[int]) -> Tensor:
        return Widened(self.half.reshaped(shape))

    def transposed(self, order: Permutation) -> Tensor:
        return Widened(self.half.transposed(order))


class Elementwise(Tensor):
    """`function` applied to operands that broadcast."""

    def __init__(self, function: Callable[..., np.ndarray], dtype: DType, operands: Sequence[Tensor]) -> None:
        super().__init__(dtype, np.broadcast_shapes(*(operand.shape for operand in operands)), operands)
        self.function = function

    def read(self, region: Region) -> np.ndarray:
        parts = []
        for operand in self.sources:
            own = zip(operand.shape, region[len(region) - len(operand.shape) :], strict=True)
            parts.append(operand.read(tuple(slice(0, 1) if size == 1 else part for size, part in own)))
        with np.errstate(all="ignore"):
            return np.asarray(self.function(*parts), self.dtype)


class Concatenated(Tensor):
    def __init__(self, parts: Sequence[Tensor], axis: int) -> None:
        self.axis, self.edges = axis, [0, *itertools.accumulate(part.shape[axis] for part in parts)]
        shape = parts[0].shape
        super().__init__(parts[0].dtype, (*shape[:axis], self.edges[-1], *shape[axis + 1 :]), parts)

    def read(self, region: Region) -> np.ndarray:
        before, wanted, after = region[: self.axis], region[self.axis], region[self.axis + 1 :]
        pieces = [
            part.read((*before, slice(max(wanted.start, start) - start, min(wanted.stop, stop) - start), *after))
            for part, (start, stop) in zip(self.sources, itertools.pairwise(self.edges), strict=True)
            if max(wanted.start, start) < min(wanted.stop, stop)
        ]
        if not pieces:
            return np.empty([piece.stop - piece.start for piece in region], self.dtype)
        return np.concatenate(pieces, self.axis) if pieces[1:] else pieces[0]


def _gather(source: Tensor, indices: np.ndarray, axis: int) -> np.ndarray:
    """`np.take` with indices that are in range. It reads only the chunks of `source` that they hit."""
    before, length, after = source.shape[:axis], source.shape[axis], source.shape[axis + 1 :]
    result = np.empty((*before, indices.size, *after), source.dtype)
    if result.size:
        flat, whole = indices.ravel().astype(np.int64) % length, source.whole()
        order = np.argsort(flat)
        chunks = flat[order] // max(1, BLOCK_BYTES * length // source.nbytes)
        for places in np.split(order, np.flatnonzero(np.diff(chunks)) + 1):
            start, stop = int(flat[places[0]]), int(flat[places[-1]]) + 1
            chunk = source.read((*whole[:axis], slice(start, stop), *whole[axis + 1 :]))
            result.swapaxes(0, axis)[places] = chunk.swapaxes(0, axis)[flat[places] - start]
        source.release()
    return result.reshape((*before, *indices.shape, *after))


class Computed(Tensor):
    """Any other function of whole operands, computed when first read."""

    def __init__(
        self, function: Callable[..., np.ndarray], dtype: DType, shape: Sequence[int], operands: Sequence[Tensor]
    ) -> None:
        super().__init__(dtype, shape, operands)
        self.function = function
        self._result: Stored | None = None

    def _operand(self, source: Tensor) -> np.ndarray:
        return mapped.fetch(source.array())

    def read(self, region: Region) -> np.ndarray:
        with _caching:
            result = self._result
            if result is None:
                with np.errstate(all="ignore"):
                    result = Stored(np.asarray(self.function(*map(self._operand, self.sources)), self.dtype))
            is_last = all(piece.stop == size for piece, size in zip(region, self.shape, strict=True))
            self._result = None if is_last else result  # blocks are read in order
        return result.read(region)

    def release(self) -> None:
        self._result = None
        super().release()


class Gathered(Computed):
    def __init__(self, source: Tensor, indices: Tensor, axis: int) -> None:
        shape = (*source.shape[:axis], *indices.shape, *source.shape[axis + 1 :])
        super().__init__(lambda picked: _gather(source, picked, axis), source.dtype, shape, [indices])
        self.steps += source.steps


class Selected(Computed):
    """A function that returns a view of its operand, the rest of which can stay on disk."""

    def _operand(self, source: Tensor) -> np.ndarray:
        return source.array()
