"""Loads .keras and .h5 files through Keras, once it is clear that they would run nothing.

Keras's safe mode is not enough alone: Keras 2 ignores it for .h5, and lets a file call any function of TensorFlow.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mo.errors import ConversionError, ModelError, UnsupportedError
from mo.front.tf.loaders.frameworks import require, summary

_PURPOSE = "Reading a Keras file"
_INSTALL_KERAS_2 = 'Install tf-keras, from mo\'s source folder: pip install ".[all]".'
_LOAD_IT_YOURSELF = (
    "If you trust the file, load it in Keras and pass the model to convert_model, or export a SavedModel."
)
_MAX_CONFIG_BYTES = 256 << 20
_CLASSES_THAT_RUN_CODE = {
    *("Lambda", "__lambda__", "InstanceMethod", "InstanceProperty", "ClassMethod"),
    *("TFSMLayer", "TorchModuleWrapper", "JaxLayer", "FlaxLayer", "KerasLayer"),
}
_KERAS_MODULES = re.compile(
    r"builtins|(tf_)?keras(\.src)?(\.(activations|applications|backend|constraints|dtype_policies|engine|initializers"
    r"|layers|legacy\.layers|mixed_precision|models|ops|quantizers|regularizers)(\.\w+)*)?"
)
_TENSOR_ARITHMETIC = re.compile(
    r"tensorflow\.python\.(framework\.tensor_conversion|ops\.(gen_)?"
    r"(array|bitwise|clip|image|linalg|manip|math|nn|signal|sort|special_math|tensor_getitem|tensor_math)[\w.]*)"
)


def load_keras_file(data: memoryview, path: Path | None, is_archive: bool) -> Any:
    """The Keras model in a .keras archive or an HDF5 file."""
    suffix, examine = (".keras", _examine_archive) if is_archive else (".h5", _examine_hdf5)
    with keras_errors(), _with_suffix(data, path, suffix) as file:
        version, config = examine(file)
        if not version.startswith("3") and _may_try_keras_3(config):
            with contextlib.suppress(Exception):  # the error below names the package that reads it
                return _loaded(keras_for("3", config), file)
        return _loaded(keras_for(version, config), file)


def _loaded(keras: Any, file: Path) -> Any:
    return keras.models.load_model(str(file.absolute()), compile=False, safe_mode=True)


def _may_try_keras_3(config: Any) -> bool:
    """Without tf-keras, Keras 3 reads many models of Keras 2. Its hard_sigmoid has another slope."""
    return not importlib.util.find_spec("tf_keras") and "hard_sigmoid" not in json.dumps(config)


def keras_for(version: str, config: Any) -> Any:
    """The Keras that reads what `version` wrote. Raises if building this configuration would run code."""
    os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    _refuse_code(config)
    require("tensorflow", _PURPOSE)
    if version.startswith("3"):
        return require("keras", _PURPOSE)
    return require("tf_keras", "Reading a model of Keras 2", _INSTALL_KERAS_2)


@contextlib.contextmanager
def keras_errors() -> Iterator[None]:
    try:
        yield
    except (ConversionError, MemoryError):
        raise
    except Exception as error:  # Keras and h5py raise every kind
        cause = f"Keras cannot load the file, which is damaged or has custom layers. {summary(error)}"
        raise ModelError(cause, _LOAD_IT_YOURSELF) from error


@contextlib.contextmanager
def _with_suffix(data: memoryview, path: Path | None, suffix: str) -> Iterator[Path]:
    """Keras picks its reader by the extension."""
    if path is not None and path.suffix == suffix:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, f"model{suffix}")
        copy.write_bytes(data)
        yield copy


def _examine_archive(path: Path) -> tuple[str, Any]:
    """The version of Keras that wrote the file, and the model's configuration."""
    with zipfile.ZipFile(path) as archive:
        if any(name.endswith(".npz") for name in archive.namelist()):
            raise UnsupportedError(
                "The Keras file keeps its weights as pickles, which can run code.", _LOAD_IT_YOURSELF
            )
        if any(archive.getinfo(name).file_size > _MAX_CONFIG_BYTES for name in ("config.json", "metadata.json")):
            raise ModelError(f"The Keras file's configuration exceeds the limit of {_MAX_CONFIG_BYTES >> 20} MiB.")
        for name in archive.namelist():
            if name.endswith(".h5"):
                with archive.open(name) as member, require("h5py", _PURPOSE).File(member, "r") as weights:
                    _refuse_other_files(weights)
        config = json.loads(archive.read("config.json"))
        config.pop("compile_config", None)  # losses and metrics are not loaded
        return str(json.loads(archive.read("metadata.json")).get("keras_version", "3")), config


def _examine_hdf5(path: Path) -> tuple[str, Any]:
    with require("h5py", _PURPOSE).File(path, "r") as file:
        if "model_config" not in file.attrs:
            raise ModelError(
                "The HDF5 file holds no Keras model: at most its weights, without the layers.",
                "Build the model in Keras, call load_weights, and pass the model to convert_model.",
            )
        _refuse_other_files(file)
        version = file.attrs.get("keras_version", "2")
        return version.decode() if isinstance(version, bytes) else str(version), json.loads(file.attrs["model_config"])


def _refuse_other_files(file: Any) -> None:
    """HDF5 can take its data from any file on the machine."""
    h5py = require("h5py", _PURPOSE)

    def leads_outside(name: str, link: Any) -> str | None:
        if not isinstance(link, h5py.HardLink):
            return name
        item = file[name]
        return name if isinstance(item, h5py.Dataset) and (item.external or item.is_virtual) else None

    if name := file.visititems_links(leads_outside):
        raise ModelError(f"The Keras file's entry {name!r} is a link, which could lead to another file.")


def entries(config: Any) -> Iterator[dict[str, Any]]:
    """Every JSON object in a configuration."""
    pending = [config]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
        if isinstance(item, dict | list):
            pending.extend(item.values() if isinstance(item, dict) else item)


def _refuse_code(config: Any) -> None:
    for entry in entries(config):
        if code := _code_in(entry):
            raise UnsupportedError(f"The Keras file holds {code}, and mo runs no code from a file.", _LOAD_IT_YOURSELF)
        if isinstance(path := entry.get("vocabulary"), str):
            raise UnsupportedError(f"The Keras file takes a vocabulary from another file, {path!r}.", _LOAD_IT_YOURSELF)


def _code_in(entry: dict[str, Any]) -> str | None:
    kind, module = str(entry.get("class_name")).rpartition(">")[2], entry.get("module")
    if kind in _CLASSES_THAT_RUN_CODE:
        return f"a {kind} layer"
    if module is not None and not _KERAS_MODULES.fullmatch(str(module)):
        return f"an object of the module {module!r}"
    if kind in ("TFOpLambda", "SlicingOpLambda") and not _is_arithmetic(symbol := entry["config"]["function"]):
        return f"a call of the function {symbol!r}"
    return None


def _is_arithmetic(symbol: str) -> bool:
    """Whether this name in TensorFlow's API only computes a tensor."""
    root = require("tensorflow", _PURPOSE)
    function = functools.reduce(lambda holder, name: getattr(holder, name, None), symbol.split("."), root)
    return bool(_TENSOR_ARITHMETIC.fullmatch(getattr(function, "__module__", None) or ""))
