"""Makes the seeded parts of a sparse or ragged input agree with each other."""

from __future__ import annotations

from collections.abc import Container, Mapping

import numpy as np

from mo.front.tf.graph.declared import Sizes

_SPLITS = ("row_splits", "outer_splits", "inner_splits")


def consistent_parts(
    shapes: Mapping[str, Sizes | None], feed: Mapping[str, np.ndarray], given: Container[str]
) -> dict[str, np.ndarray]:
    """New values for the indices, shapes and splits that are not `given`: each row gets one of the values."""
    parts = {}
    for name, values in feed.items():
        key, _, part = name.rpartition("/")
        if part != "values" or values.ndim != 1:
            continue
        count, indices = len(values), feed.get(f"{key}/indices")
        if indices is not None and indices.ndim == 2:
            if f"{key}/indices" not in given:
                parts[f"{key}/indices"] = indices = np.zeros((count, indices.shape[1]), indices.dtype)
                indices[:, :1] = np.arange(count)[:, np.newaxis]
            parts[f"{key}/dense_shape"] = indices.max(axis=0, initial=0) + 1
        parts |= {f"{key}/{splits}": np.arange(count + 1) for splits in _SPLITS}

    def fits(name: str, array: np.ndarray) -> bool:
        shape = shapes[name] or ()
        return len(shape) == array.ndim and all(a in (None, b) for a, b in zip(shape, array.shape, strict=True))

    wanted = {name: array for name, array in parts.items() if name in feed and name not in given}
    return {name: array.astype(feed[name].dtype) for name, array in wanted.items() if fits(name, array)}
