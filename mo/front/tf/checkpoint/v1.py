"""V1 checkpoints: each file is a table with a list of its tensors, and a TensorProto for each piece of one."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mo.front.paths import confined
from mo.front.tf.checkpoint import slices
from mo.front.tf.checkpoint.integrity import DamageError, decoding, reading
from mo.front.tf.checkpoint.reader import Checkpoint, Piece, SavedTensor, parse, saved_dtype, saved_shape
from mo.front.tf.checkpoint.table import Table
from mo.front.tf.extractors.utils import tf_tensor_content
from mo.front.tf.proto.wire import Payloads
from mo.ir.mapped import allow_open_shards
from mo.ir.types import string


class V1Checkpoint(Checkpoint):
    def __init__(self, files: Sequence[Path]) -> None:
        self.path = files[0]
        self._listed: dict[str, list[tuple[Table, Any]]] = {}
        allow_open_shards(len(files))
        for file in files:
            table = Table(confined(file, self.path.parent, self.path))
            with reading(file):
                header = parse("SavedTensorSlices", table.get(b"") or memoryview(b""))
                if not header.HasField("meta"):
                    raise DamageError("it has no list of tensors (a V2 checkpoint's index must end in .index)")
            for tensor in header.meta.tensor:
                self._listed.setdefault(tensor.name, []).append((table, tensor))

    def __contains__(self, key: str) -> bool:
        return key in self._listed

    def _describe(self, key: str) -> SavedTensor:
        types = {(saved_dtype(tensor.type), saved_shape(tensor.shape)) for _, tensor in self._listed[key]}
        if len(types) != 1:
            raise DamageError(f"its shards disagree on the type or shape of {key!r}")
        ((dtype, shape),) = types
        pieces = [
            Piece(slices.piece_region(piece, shape), functools.partial(_piece, table, tensor, piece))
            for table, tensor in self._listed[key]
            for piece in tensor.slice
        ]
        return SavedTensor(dtype, shape, pieces)


def _piece(table: Table, tensor: Any, piece: Any) -> np.ndarray:
    shape, payloads = slices.extent(slices.piece_region(piece, saved_shape(tensor.shape))), Payloads()
    with reading(table.path):
        record = table.get(slices.piece_key(tensor.name, piece))
        if record is None:
            raise DamageError(f"the data of {tensor.name!r} is missing")
        values = payloads.restore(parse("SavedTensorSlices", record, payloads).data.data)
        dtype = saved_dtype(tensor.type)
        # A constant may leave out values that repeat. A checkpoint may not.
        if _value_count(values) != math.prod(shape) * (2 if dtype.kind == "c" else 1):
            raise DamageError(f"the shape and size of {tensor.name!r} do not agree")
        if dtype == string:
            if not values.string_val:
                raise DamageError(f"{tensor.name!r} holds no text")
            return np.array(list(values.string_val), object).reshape(shape)
        with decoding(f"the data of {tensor.name!r}"):
            return tf_tensor_content(tensor.type, shape, values)


def _value_count(values: Any) -> int:
    lists = ("float", "double", "int", "int64", "bool", "half", "string", "scomplex", "dcomplex")
    return sum(len(getattr(values, f"{kind}_val", ())) for kind in lists)
