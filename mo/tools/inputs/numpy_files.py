"""Reads .npy and .npz files, which may be damaged."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from mo.errors import OptionError


def read_arrays(path: Path, single_key: str = "arr_0") -> dict[str, np.ndarray]:
    """The arrays by name. That of a .npy file is called `single_key`."""
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            arrays = {single_key: loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except MemoryError as error:
        raise OptionError(f"{str(path)!r} is damaged, or declares more data than fits in memory.") from error
    except Exception as error:  # numpy lets through what zipfile, each decompressor and Python's parser raise
        if isinstance(error, OSError) and error.filename:
            raise OptionError(f"Cannot read {path}: {error.strerror}.") from error
        raise _unreadable(path) from error
    # Other members of a zip come as bytes. Elements of no width take no space, so a header can declare any number.
    if not all(isinstance(array, np.ndarray) and array.itemsize for array in arrays.values()):
        raise _unreadable(path)
    return arrays


def _unreadable(path: Path) -> OptionError:
    return OptionError(
        f"{str(path)!r} cannot be read: it is damaged, is not a NumPy file, or holds pickled objects.",
        "Save arrays of numbers or text with numpy.save or numpy.savez. Pickles are never loaded.",
    )
