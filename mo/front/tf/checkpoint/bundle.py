"""V2 checkpoints: PREFIX.index says where in PREFIX.data-*-of-* each tensor lies."""

from __future__ import annotations

import functools
import math
from pathlib import Path
from typing import Any

import numpy as np

from mo.errors import UnsupportedError
from mo.front.paths import confined
from mo.front.tf.checkpoint import slices
from mo.front.tf.checkpoint.integrity import DamageError, checksum, decoding, map_part, reading
from mo.front.tf.checkpoint.reader import Checkpoint, Piece, SavedTensor, parse, saved_dtype, saved_shape
from mo.front.tf.checkpoint.table import Table
from mo.front.tf.proto.wire import read_varint
from mo.ir.mapped import allow_open_shards
from mo.ir.tensor import Region
from mo.ir.types import DType, string


class Bundle(Checkpoint):
    def __init__(self, index: Path) -> None:
        self.path, self._index = index, Table(index)
        self._shards: dict[int, tuple[Path, memoryview]] = {}
        with reading(index):
            header = self._record("BundleHeaderProto", b"", "its header")
        if header.endianness:
            raise UnsupportedError(
                f"The checkpoint {str(index)!r} is big-endian.", "Load and save it on a little-endian machine."
            )
        self._shard_count = header.num_shards

    def __contains__(self, key: str) -> bool:
        return bool(key) and self._index.get(key.encode()) is not None

    def _record(self, message: str, key: bytes, what: str) -> Any:
        data = self._index.get(key)
        if data is None:
            raise DamageError(f"{what} is missing")
        return parse(message, data)

    def _describe(self, key: str) -> SavedTensor:
        entry = self._record("BundleEntryProto", key.encode(), repr(key))
        dtype, shape = saved_dtype(entry.dtype), saved_shape(entry.shape)
        places = [(slices.piece_region(piece, shape), slices.piece_key(key, piece)) for piece in entry.slices]
        places = places or [(tuple(slice(0, size) for size in shape), key.encode())]
        pieces = [Piece(region, functools.partial(self._piece, key, dtype, region, at)) for region, at in places]
        return SavedTensor(dtype, shape, pieces)

    def _piece(self, name: str, dtype: DType, region: Region, key: bytes) -> np.ndarray:
        entry, shape = self._record("BundleEntryProto", key, f"a piece of {name!r}"), slices.extent(region)
        count = math.prod(shape)
        sized = entry.size >= count if dtype == string else entry.size == count * dtype.itemsize
        if not sized or entry.offset < 0 or (saved_dtype(entry.dtype), saved_shape(entry.shape)) != (dtype, shape):
            raise DamageError(f"the type, shape and size of {name!r} do not agree")
        if entry.shard_id not in self._shards:
            path = self._shard_path(entry.shard_id)
            allow_open_shards(len(self._shards) + 1)
            self._shards[entry.shard_id] = path, map_part(confined(path, self.path.parent, self.path))
        path, shard = self._shards[entry.shard_id]
        with reading(path):
            data = shard[entry.offset : entry.offset + entry.size]
            if len(data) != entry.size:
                raise DamageError(f"it is cut short, before the end of {name!r}")
            values, crc = _strings(data, count) if dtype == string else (np.frombuffer(data, dtype), checksum(data))
            if crc != entry.crc32c:
                raise DamageError(f"{name!r} fails its checksum")
        return values.reshape(shape)

    def _shard_path(self, number: int) -> Path:
        if not 0 <= number < self._shard_count:
            raise DamageError(f"it refers to shard {number} of {self._shard_count}")
        return self.path.with_name(
            f"{self.path.name.removesuffix('.index')}.data-{number:05}-of-{self._shard_count:05}"
        )


def _strings(data: memoryview, count: int) -> tuple[np.ndarray, int]:
    """Strings and their checksum. They are saved as their lengths, four bytes that check those, and their text."""
    lengths, position = [], 0
    with decoding("the length of a string"):
        for _ in range(count):
            length, position = read_varint(data, position)
            lengths.append(length)
    if position + 4 + sum(lengths) != len(data):
        raise DamageError("the lengths of a tensor's strings do not add up to its size")
    crc = checksum(b"".join(length.to_bytes(8 if length >> 32 else 4, "little") for length in lengths), data[position:])
    position += 4
    return np.array([bytes(data[position : (position := position + length)]) for length in lengths], object), crc
