"""Tensors on disk: what --dump writes, and what --reference reads."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mo.errors import OptionError, OutputError
from mo.ir.sources import refuse_overwriting
from mo.ir.types import bfloat16, string
from mo.model import Port
from mo.options.options import answers_to
from mo.tools.check.metrics import comparable
from mo.tools.inputs.numpy_files import read_arrays
from mo.tools.inputs.tensor_files import model_of_test_case, read_data_sets, read_tensor, tensor_bytes
from mo.tools.session.string_tensors import ends_in_nul

Arrays = Mapping[str, np.ndarray]
_INDEX = "index.json"
_LONGEST_STEM = 80


class Saved(NamedTuple):
    """The reference tensors for one set of inputs."""

    inputs: Arrays | None  # by the names of the ports
    outputs: Sequence[np.ndarray]
    tensors: Arrays  # inner ones, by their names in TensorFlow
    has_inner_tensors: bool  # `tensors` may also hold inputs and outputs
    starts_anew: bool = False  # from the first state, as in a test case for ONNX


class Replay:
    """Stands in for the source, returning the saved tensors in turn."""

    caveat = ""

    def __init__(self, references: Sequence[Saved], output_tensors: Sequence[str]) -> None:
        self._answers, self.output_tensors = iter(references), output_tensors

    def run(self, feed: Arrays, tensors: Sequence[str] = ()) -> tuple[Sequence[np.ndarray], Arrays]:
        saved = next(self._answers)
        return saved.outputs, {name: saved.tensors[name] for name in tensors if name in saved.tensors}


class Dump:
    """A folder for each set of inputs, and an index from the names of tensors to their files."""

    def __init__(self, folder: Path, sources: Sequence[Path] = ()) -> None:
        refuse_overwriting(sources, [folder / _INDEX, *folder.glob("set_*/*/*")], "Give --dump another folder.")
        self._folder = folder
        self._index: dict[str, dict[str, dict[str, str]]] = {}

    def write(self, run: int, groups: Mapping[str, Arrays]) -> None:
        try:
            for group, arrays in groups.items():
                (self._folder / f"set_{run}" / group).mkdir(parents=True, exist_ok=True)
                files = self._index.setdefault(f"set_{run}", {})[group] = {}
                for n, (name, array) in enumerate(arrays.items()):
                    # The number keeps apart the names that are equal once they are made safe.
                    stem = f"{n:04}_{re.sub('[^A-Za-z0-9_-]', '_', name)[-_LONGEST_STEM:]}"
                    files[name] = _write_file(self._folder / f"set_{run}" / group / stem, name, array).name
            (self._folder / _INDEX).write_text(json.dumps(self._index, indent=1), "utf-8")
        except OSError as error:
            raise OutputError(f"Cannot write to {self._folder}: {error.strerror or error}.") from error


def _write_file(stem: Path, name: str, array: np.ndarray) -> Path:
    if array.dtype == string and ends_in_nul(array):  # which a .npy cannot hold
        (path := stem.with_suffix(".pb")).write_bytes(tensor_bytes(name, array))
    else:
        plain = array.astype(np.bytes_) if array.dtype == string else array
        np.save(path := stem.with_suffix(".npy"), plain, allow_pickle=False)
    return path


def read_saved(path: Path, inputs: Sequence[Port], outputs: Sequence[Port]) -> list[Saved]:
    """From a .npy, a .npz, a dump or a test case."""
    with _reading(path):
        if (path / _INDEX).is_file():
            sets = _read_dump(path)
        elif path.is_dir():
            sets = [(fed, given, {}) for fed, given in read_data_sets(path)]
        else:
            arrays = _read_file(path)
            sets = [(arrays, arrays, arrays)]
    if not sets:
        raise OptionError(f"{path} holds no tensors.", "Give a .npz, a .npy, a test case or the folder of a --dump.")
    references, anew = [], model_of_test_case(path) == path / "model.onnx"
    for fed, given, tensors in sets:
        found = _by_port(given, outputs, "o")
        if missing := [port.name for port in outputs if port.name not in found]:
            raise OptionError(
                f"{path} lacks the output {missing[0]!r}. It holds {list(given)[:10]}.",
                "Save the outputs in a .npz, under their names or as o0, o1, ...",
            )
        feed = _by_port(fed, inputs, "i")
        has_inner = not {id(array) for array in (*feed.values(), *found.values())}.issuperset(map(id, tensors.values()))
        wanted = [found[port.name] for port in outputs]
        references.append(Saved(feed if len(feed) == len(inputs) else None, wanted, tensors, has_inner, anew))
    return references


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OptionError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from error
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise OptionError(f"{path} is damaged, or is not a .npy or .npz of plain arrays, or a dump.") from error


def _by_port(arrays: Arrays, ports: Sequence[Port], prefix: str) -> dict[str, np.ndarray]:
    found = {}
    for n, port in enumerate(ports):
        keys = [*port.names, *(key for key in arrays if answers_to(port.names, key)), f"{prefix}{n}"]
        if present := [key for key in keys if key in arrays]:
            found[port.name] = arrays[present[0]]
    return found


def _read_file(path: Path) -> Arrays:
    if path.suffix == ".pb":
        return {"o0": read_tensor(path)[1]}
    return {key: _restored(array) for key, array in read_arrays(path, "o0").items()}


def _restored(array: np.ndarray) -> np.ndarray:
    """numpy's files hold bfloat16 as two untyped bytes."""
    return array.view(bfloat16()) if array.dtype == np.dtype("V2") else comparable(array)


def _read_dump(folder: Path) -> list[tuple[Arrays, Arrays, Arrays]]:
    def group(run: str, name: str) -> Arrays:
        files = index[run][name].items()
        return {key: _read_file(folder / Path(run).name / name / Path(file).name)["o0"] for key, file in files}

    index = json.loads((folder / _INDEX).read_text("utf-8"))
    return [(group(run, "inputs"), group(run, "reference_outputs"), group(run, "reference")) for run in index]
