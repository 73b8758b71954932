"""Checks answers and times inference, in any runtime."""

import time
from collections.abc import Callable, Mapping

import numpy as np

TOLERANCE = 1e-3
FEWEST_ROUNDS = 5


def agrees(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> bool:
    if expected.dtype.kind == "S" and actual.dtype.kind == "U":
        actual = np.char.encode(actual)
    if expected.dtype.kind != "f":
        return np.array_equal(actual, expected)
    # The absolute term keeps values near zero from being held to a precision that their neighbours lack.
    finite = np.abs(expected[np.isfinite(expected)])
    slack = tolerance * float(finite.mean()) if finite.size else 0
    alike = (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    return alike and np.allclose(actual, expected, rtol=tolerance, atol=slack, equal_nan=True)


def best_times(runs: Mapping[str, Callable[[], object]], seconds: float) -> dict[str, float]:
    """In milliseconds. The runs take turns."""
    best = dict.fromkeys(runs, float("inf"))
    rounds, deadline = 0, time.perf_counter() + seconds
    while rounds < FEWEST_ROUNDS or time.perf_counter() < deadline:
        rounds += 1
        for name, run in runs.items():
            started = time.perf_counter()
            run()
            best[name] = min(best[name], 1000 * (time.perf_counter() - started))
    return best
