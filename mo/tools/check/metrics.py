"""Error metrics between two tensors, and their default tolerances."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mo.ir.types import TensorType, element_type, is_float, string
from mo.ops.const import as_array

# The default tolerance of `diff`, by the lowest precision in use.
EXACT, HALF_WEIGHTS = 1e-3, 2e-2
BY_PRECISION = {"f32": EXACT, "f16": 5e-2, "bf16": 1e-1}
MIN_SCALE = 1e-3  # what is left of a cancellation is noise, which has no relative accuracy


def _diff(got: np.ndarray, want: np.ndarray, min_scale: float) -> float:
    return np.abs(got - want).max() / max(np.abs(want).max(), min_scale)


def _mse(got: np.ndarray, want: np.ndarray, min_scale: float) -> float:
    return np.square(got - want).mean() / max(np.square(want).mean(), min_scale**2)


def _cosine(got: np.ndarray, want: np.ndarray, min_scale: float) -> float:
    norms = float(np.linalg.norm(got)), float(np.linalg.norm(want))
    if max(norms) < min_scale:  # noise has no direction
        return _mse(got, want, min_scale)
    if not min(norms):
        return 1.0
    return np.square(got / norms[0] - want / norms[1]).sum() / 2  # 1 - cos, without its cancellation


METRICS: dict[str, Callable[[np.ndarray, np.ndarray, float], float]] = {"diff": _diff, "cosine": _cosine, "mse": _mse}


class Difference(NamedTuple):
    error: float  # infinite where no number can express it
    problem: str = ""  # a difference that no tolerance covers
    same_type: bool = True  # and the same shape
    steps: float | None = None  # the largest error of a quantised tensor
    max_steps: int = 0  # its tolerance, which takes the place of any other

    def exceeds(self, tolerance: float) -> bool:
        if self.steps is not None:
            return round(self.steps) > self.max_steps
        return bool(self.problem) or self.error > tolerance


def default_tolerance(compare_type: str, for_diff: float) -> float:
    """The other two metrics grow with the square of an error."""
    return for_diff if compare_type == "diff" else float(f"{for_diff**2:.2g}")


def comparable(array: object) -> np.ndarray:
    """As the IR holds it: text is bytes, and a quantised type is its integer."""
    result = np.asarray(array, object if isinstance(array, bytes) else None)
    if result.dtype.names and len(result.dtype.names) == 1:
        return result[result.dtype.names[0]]
    return as_array(result) if element_type(result.dtype) == string else result


def difference(got: np.ndarray, want: np.ndarray, compare_type: str) -> Difference:
    types = TensorType(got.dtype, got.shape), TensorType(want.dtype, want.shape)
    if types[0] != types[1]:
        return Difference(math.inf, f"it is {types[0]}, but should be {types[1]}", False)
    got, want = got.ravel(), want.ravel()
    if not is_float(want.dtype):
        wrong = got != want
        return Difference(float(wrong.mean()), _example(got, want, wrong)) if wrong.any() else Difference(0.0)
    with np.errstate(all="ignore"):
        got, want = got.astype(np.float64), want.astype(np.float64)
        if not (finite := np.isfinite(got) & np.isfinite(want)).all():
            if (wrong := ~finite & (got != want) & ~(np.isnan(got) & np.isnan(want))).any():
                return Difference(math.inf, _example(got, want, wrong))
            got, want = got[finite], want[finite]
        if np.array_equal(got, want):
            return Difference(0.0)
        unit = max(np.abs(got).max(), np.abs(want).max())  # so that no square overflows
        return Difference(float(METRICS[compare_type](got / unit, want / unit, MIN_SCALE / unit)))


def _example(got: np.ndarray, want: np.ndarray, wrong: np.ndarray) -> str:
    first = int(wrong.argmax())
    example = f"{got.item(first)!r:.60} should be {want.item(first)!r:.60}"
    return f"{int(wrong.sum())} of {wrong.size} elements differ: {example}"
