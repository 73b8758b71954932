"""The constant that a frozen tensor becomes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mo.errors import OptionError
from mo.front.tf.graph.declared import Sizes
from mo.front.tf.io.boundary import Input
from mo.ir.types import DType, f32, i32, is_float, is_static, shape_text, static, string, type_name
from mo.options import InputSpec


def frozen_array(entry: Input, dtype: DType | None, shape: Sizes | None) -> np.ndarray:
    """The value in the type and shape that the graph has for the tensor, where it has them."""
    array = _array(entry.spec, dtype, shape)
    for spec in entry.other_values:
        other = _array(spec._replace(shape=array.shape), array.dtype, None)
        if not np.array_equal(array, other, equal_nan=array.dtype.kind == "f"):
            raise OptionError(f"it is frozen to two values, {entry.spec.value!r} and {spec.value!r}.")
    return array


def _array(spec: InputSpec, dtype: DType | None, shape: Sizes | None) -> np.ndarray:
    given = np.array(spec.value, object)
    items = given.ravel().tolist()
    if dtype is None:
        dtype = _natural_type(spec.value) if spec.dtype is None else spec.dtype
    for step in dict.fromkeys([dtype if spec.dtype is None else spec.dtype, dtype]):
        items = [_element(item, step) for item in items]
    return np.array(items, dtype).reshape(_shape(spec, given.shape, shape))


def _natural_type(value: Any) -> DType:
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind not in "OSU":
        return value.dtype
    first = next(iter(np.array(value, object).flat), 0.0)
    return np.dtype(bool) if isinstance(first, bool) else {int: i32, str: string, bytes: string}.get(type(first), f32)


def _element(item: Any, dtype: DType) -> Any:
    """A float may be rounded. Anything else must stay exactly what it is."""
    if dtype == string and isinstance(item, bytes | str | int | float):
        return item if isinstance(item, bytes) else str(item).encode("utf-8", "surrogateescape")
    try:
        number = _number(item) if isinstance(item, str) else item.item() if isinstance(item, np.generic) else item
        with np.errstate(all="ignore"):
            held = np.array(number, dtype).item()
        if held == number or (is_float(dtype) and math.isfinite(held) == math.isfinite(number)):
            return held
    except (ValueError, TypeError, OverflowError):
        pass
    raise OptionError(f"it cannot be frozen to {item!r}, which its type, {type_name(dtype)}, does not hold.")


def _number(text: str) -> float:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _shape(spec: InputSpec, own: tuple[int, ...], declared: Sizes | None) -> tuple[int, ...]:
    if spec.shape is not None and not is_static(spec.shape):
        raise OptionError(f"a frozen tensor needs a fixed shape, not {shape_text(spec.shape)}.")
    wanted = declared if spec.shape is None else static(spec.shape)
    if wanted is None or (len(wanted) == len(own) and all(a in (None, b) for a, b in zip(wanted, own, strict=True))):
        return own
    count, known = math.prod(own), math.prod(size for size in wanted if size is not None)
    rest = count // known if known else 0
    shape = tuple(rest if size is None else size for size in wanted)
    if math.prod(shape) != count or (wanted.count(None) > 1 and rest != 1):
        text = ",".join("?" if size is None else str(size) for size in wanted)
        raise OptionError(
            f"a value of {count} element{'s' * (count != 1)} does not fill its shape, [{text}].",
            "Give every element, and a shape if the model's is not fixed: --input 'NAME[2,2]->[1 2 3 4]'.",
        )
    return shape
