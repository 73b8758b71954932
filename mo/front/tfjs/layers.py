"""Rebuilds a TensorFlow.js layers model in Keras, from its configuration and its named weights."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.loaders.frameworks import require
from mo.front.tf.loaders.keras_file import entries, keras_errors, keras_for
from mo.front.tfjs.document import malformed, member
from mo.front.tfjs.weights import read_weights
from mo.ir.tensor import Tensor
from mo.ir.types import shape_text

_PURPOSE = "Reading a TensorFlow.js layers model"
_FOR_TRAINING = ("_initializer", "_regularizer", "_constraint")  # how the keys end
_CELL_SCOPE = re.compile(r"/(lstm|gru|simple_rnn|conv_lstm\w*)_cell(_\d+)?(?=/[^/]+$)")


def load_layers_model(json_path: Path, document: dict[str, Any]) -> Any:
    """The Keras model, with its weights."""
    topology = member(document, "modelTopology", dict)
    config = member(topology, "modelConfig", dict) or topology
    manifest = member(document, "weightsManifest", list)
    if "class_name" not in config:
        raise malformed("it is a layers model, but has no 'modelTopology' with a 'class_name'")
    weights = read_weights(json_path, manifest)
    optimizer = {entry.get("name") for entry in entries(manifest) if entry.get("group") == "optimizer"}
    with keras_errors():
        model = _build(config, str(topology.get("keras_version", "2")))
        _assign(model, {name: weight for name, weight in weights.items() if name not in optimizer})
    return model


def _build(config: dict[str, Any], version: str) -> Any:
    keras = keras_for(version, config)
    if keras.__name__ == "keras":
        # The converter copies the configuration of an .h5 file, which Keras 3 has no public reader for.
        return require("keras.src.legacy.saving.saving_utils", _PURPOSE).model_from_config(config)
    for entry in entries(config):
        if isinstance(entry.get("config"), dict):
            _adapt(entry.get("class_name"), entry["config"], version.startswith("tfjs"))
    nn = require("tensorflow", _PURPOSE).nn
    return keras.models.model_from_json(json.dumps(config), {"relu6": nn.relu6, "log_softmax": nn.log_softmax})


def _adapt(kind: Any, settings: dict[str, Any], is_from_javascript: bool) -> None:
    """Make a layer's settings mean to Keras what they mean to TensorFlow.js."""
    for key in [key for key in settings if key.endswith(_FOR_TRAINING)]:
        del settings[key]  # TensorFlow.js writes some that Keras rejects
    if kind in ("GRU", "GRUCell"):
        settings.setdefault("reset_after", False)
    resizes = kind == "Resizing" or (kind == "UpSampling2D" and settings.get("interpolation") == "bilinear")
    if resizes and is_from_javascript:
        raise UnsupportedError(
            f"The {kind} layer {settings.get('name')!r} samples other pixels in TensorFlow.js than in Keras.",
            "Rebuild the model in Keras with tf.compat.v1.image.resize, and pass it to convert_model.",
        )


def _assign(model: Any, weights: Mapping[str, Tensor]) -> None:
    variables = model.weights
    paths = [getattr(variable, "path", variable.name).removesuffix(":0") for variable in variables]
    for variable, name in zip(variables, _stored_names(paths, weights), strict=True):
        weight = weights[name]
        if tuple(variable.shape) != weight.shape:
            shapes = f"{shape_text(list(variable.shape))} in its layer, but {shape_text(weight.shape)}"
            raise malformed(f"the weight {name!r} is {shapes} in 'weightsManifest'")
        variable.assign(weight.array())
    for layer in model._flatten_layers():
        if hasattr(layer, "finalize_state"):  # Normalization computes with copies of its weights
            layer.finalize_state()


def _stored_names(paths: Sequence[str], stored: Iterable[str]) -> list[str]:
    """The manifest's name for each variable. Releases differ in the scopes of outer models and of recurrent cells."""
    unused = dict.fromkeys(stored)
    by_ending = defaultdict(list)
    for name in unused:
        by_ending[_scopes(name)[:2]].append(name)
    names = []
    for path in paths:
        own = _scopes(path)
        near = by_ending[own[:2]] or by_ending[own[:1]]  # Keras 2 gives some weights no scope
        similar = [name for name in near if all(a == b for a, b in zip(own, _scopes(name), strict=False))]
        found = [path] if path in similar else similar
        if len(found) != 1 or found[0] not in unused:
            raise ModelError(
                f"The TensorFlow.js model's 'weightsManifest' has no weight that is clearly {path!r}.",
                "Export it again with its weights, and with a different name for each layer.",
            )
        names.append(found[0])
        del unused[found[0]]
    if unused:
        raise malformed(f"no layer has the weight {next(iter(unused))!r}")
    return names


def _scopes(name: str) -> tuple[str, ...]:
    """The parts of a weight's name, innermost first."""
    return tuple(reversed(_CELL_SCOPE.sub("", name).split("/")))
