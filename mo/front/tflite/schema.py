"""Reads the tables of a TensorFlow Lite FlatBuffer, by the layout in schema.tsv."""

from __future__ import annotations

import functools
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from flatbuffers import number_types, table

from mo.errors import ModelError

_OFFSET_BYTES = 4
_FREE_BYTES, _MAX_EXPANSION = 1 << 20, 16


class _Field(NamedTuple):
    slot: int  # its offset in the vtable
    kind: str
    is_vector: bool
    flags: Any  # flatbuffers' description of a number, or None
    default: Any


def damaged(problem: str) -> ModelError:
    return ModelError(f"The TensorFlow Lite file is damaged or cut short: {problem}.", "Download or export it again.")


@functools.cache
def _rows() -> dict[str, list[str]]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    return {name: cells for _, name, *cells in (line.split("\t") for line in lines if not line.startswith("#"))}


@functools.cache
def _fields(name: str) -> dict[str, _Field]:
    fields = {}
    for field, slot, kind, *default in (cell.split(":") for cell in _rows()[name]):
        flags = getattr(number_types, f"{kind.strip('[]')}Flags", None)
        value = flags.py_type(float(default[0])) if flags and default else None
        fields[field] = _Field(4 + 2 * int(slot), kind.strip("[]"), kind.startswith("["), flags, value)
    return fields


def member(enum: str, number: int) -> str:
    """The name of an enum's member. One that is newer than our schema is named by its number."""
    members = _rows()[enum]
    return members[number] if 0 <= number < len(members) else f"{enum}_{number}"


class _Budget:
    """Offsets may share their target, so a small file could describe tables and vectors of any total size."""

    def __init__(self, file_size: int) -> None:
        self._left = _FREE_BYTES + _MAX_EXPANSION * file_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise damaged(f"its parts overlap so much that they add up to over {_MAX_EXPANSION} times its size")


class Table:
    """A field is read when it is asked for. A vector of numbers is a view of the file, and empty if it is absent."""

    def __init__(self, name: str, data: memoryview, position: int, budget: _Budget) -> None:
        self.name, self._fields, self._table = name, _fields(name), table.Table(data, position)
        self._budget, self._charged = budget, 0
        self._values: dict[str, Any] = {}  # so that each field is charged once

    @classmethod
    def root(cls, data: memoryview) -> Table:
        return cls("Model", data, int.from_bytes(data[:_OFFSET_BYTES], "little"), _Budget(len(data)))

    def __getitem__(self, name: str) -> Any:
        return self._read(name, self._fields[name])

    def union(self, name: str, union: str) -> Table | None:
        """None if the field is absent, or of a type that is newer than our schema."""
        kind = member(union, self[f"{name}_type"])
        return self._read(name, self._fields[name]._replace(kind=kind)) if kind in _rows() else None

    def as_dict(self) -> dict[str, Any]:
        """Its fields, with vectors of numbers as lists."""
        values = {name: self[name] for name in self._fields}
        return {name: x.tolist() if isinstance(x, np.ndarray) else x for name, x in values.items()}

    def charge(self, size: int) -> None:
        """Count data that is copied for this table from elsewhere in the file. Copying it again is free."""
        self._budget.spend(max(size - self._charged, 0))
        self._charged = max(size, self._charged)

    def _read(self, name: str, field: _Field) -> Any:
        if name not in self._values:
            self._values[name] = self._decoded(name, field)
        return self._values[name]

    def _decoded(self, name: str, field: _Field) -> Any:
        try:
            offset = self._table.Offset(field.slot)
            return self._vector(field, offset) if field.is_vector else self._single(field, offset)
        except (struct.error, TypeError, ValueError) as error:  # how flatbuffers and numpy reject an offset
            raise damaged(f"the field {name!r} of a {self.name} lies outside it") from error

    def _single(self, field: _Field, offset: int) -> Any:
        if not offset:
            return "" if field.kind == "String" else field.default
        position = self._table.Pos + offset
        return self._table.Get(field.flags, position) if field.flags else self._object(field.kind, position)

    def _vector(self, field: _Field, offset: int) -> Any:
        if field.flags:
            view = self._table.GetVectorAsNumpy(field.flags, offset) if offset else np.empty(0, field.flags.name)
            self._budget.spend(0 if self.name == "Buffer" else view.nbytes)  # weights are not copied, and may be tied
            return view
        start, count = (self._table.Vector(offset), self._table.VectorLen(offset)) if offset else (0, 0)
        self._claim(start, count * _OFFSET_BYTES)
        return [self._object(field.kind, start + index * _OFFSET_BYTES) for index in range(count)]

    def _object(self, kind: str, position: int) -> Table | str:
        target = self._table.Indirect(position)
        if kind != "String":
            return Table(kind, self._table.Bytes, target, self._budget)
        self._claim(target + _OFFSET_BYTES, self._table.Get(number_types.UOffsetTFlags, target))
        return self._table.String(position).decode("utf-8", "replace")

    def _claim(self, start: int, size: int) -> None:
        if start + size > len(self._table.Bytes):
            raise ValueError(size)
        self._budget.spend(size)
