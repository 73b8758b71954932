"""A family is the same step of the computation for each class: a value per class, in the classes' order."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.match.rows import row_ports

Family = tuple[Value, ...]


class Mismatch(Exception):
    """The classes are not treated alike, or not in a way that has a batched form."""


def require(condition: object) -> None:
    if not condition:
        raise Mismatch


def is_shared(family: Family) -> bool:
    return all(x is family[0] or _equal_constants(x, family[0]) for x in family)


def _equal_constants(x: Value, y: Value) -> bool:
    if x.tensor is None or y.tensor is None or x.known is None or y.known is None:
        return x.tensor is not None and x.tensor is y.tensor
    return np.array_equal(x.known, y.known)


def operands(ops: Sequence[Op]) -> list[Family]:
    return list(zip(*(op.inputs for op in ops), strict=True))


def common_step(family: Family) -> tuple[Op, list[Family]] | None:
    """The first class's op and the families of its operands, if each class has such an op."""
    first, ops = family[0], [x.producer for x in family]
    kind = type(ops[0]), len(ops[0].inputs), ops[0].attributes()
    if not ops[0].inputs or any((type(op), len(op.inputs), op.attributes()) != kind for op in ops):
        return None
    alike = all((x.index, x.dtype, x.rank) == (first.index, first.dtype, first.rank) for x in family)
    return (ops[0], operands(ops)) if alike else None


def common_row_ports(family: Family) -> list[int]:
    ports = row_ports(family[0].producer)
    return ports if all(row_ports(x.producer) == ports for x in family) else []
