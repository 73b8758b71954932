"""Checks an extension's op that stays a layer of its own in the IR."""

from __future__ import annotations

import functools
import operator
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from mo.errors import ConversionError
from mo.ir.dims import Dim, Sym, unknown
from mo.ir.extension_errors import reported_as
from mo.ir.types import TensorType

if TYPE_CHECKING:
    from mo.ir.op import Op


def guard(cls: type[Op]) -> None:
    """Passes and reshapes call `infer` too, long after the extractor, so it reports its own faults."""
    for text in cls.type_name, str(cls.opset):
        if not re.fullmatch(r"[\w.:-]+", text):
            raise TypeError(f"{cls.__name__}: {text!r} cannot be a layer's type or version")
    if str(cls.opset).startswith("opset"):
        raise TypeError(f"{cls.__name__}: give one of OpenVINO's opsets as a number, not as {cls.opset!r}")
    theirs = cls.infer

    @functools.wraps(theirs)
    def infer(op: Op) -> TensorType | list[TensorType]:
        _check_attributes(op)
        with reported_as(f"{cls.__name__}.infer failed"):
            inferred = theirs(op)
            kinds = inferred if isinstance(inferred, list) else [inferred]
            if not kinds or not all(isinstance(kind, TensorType) for kind in kinds):
                raise TypeError(f"it must return a TensorType or a list of them, not {inferred!r}")
            return [TensorType(np.dtype(dtype), tuple(map(_dimension, shape))) for dtype, shape in kinds]

    setattr(cls, "infer", infer)  # noqa: B010 (type checkers forbid the assignment)


def _dimension(dim: Any) -> Dim:
    if dim is None:
        return unknown()
    if not isinstance(dim, Sym) and operator.index(dim) < 0:
        raise ValueError(f"a dimension cannot be {dim}; None is a dynamic one")
    return dim if isinstance(dim, Sym) else int(dim)


def _check_attributes(op: Op) -> None:
    """Anything else would be written as Python prints it, which OpenVINO misreads."""
    for name, value in op.attributes().items():
        for item in () if value is None else value if isinstance(value, tuple | list) else [value]:
            if not isinstance(item, int | float | str | np.integer | np.floating | np.dtype):
                raise ConversionError(
                    f"the attribute {name!r} of {op.type_name} holds a value of the type {type(item).__name__}.",
                    "Give a number, a bool, a str, a dtype or a tuple of them. Make an array an input, with b.const.",
                )
