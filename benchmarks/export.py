"""Writes a model's folder: the model, a sample with TensorFlow's answer, and case.json, which names them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from . import detector, networks
from .catalog import Model

# What case.json holds, the sample's inputs, and TensorFlow's answers.
_Written = tuple[dict[str, Any], list[np.ndarray], list[np.ndarray]]


def export(model: Model, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    case, inputs, answers = (_write_session if model.session else _write_function)(model, folder)
    arrays = {f"{kind}{n}": x for kind, group in (("i", inputs), ("o", answers)) for n, x in enumerate(group)}
    np.savez(folder / "data_0.npz", allow_pickle=False, **arrays)
    # Written last, so that an interrupted build does not count as finished.
    (folder / "case.json").write_text(json.dumps(case, indent=2) + "\n")


def _write_session(model: Model, folder: Path) -> _Written:
    tf.compat.v1.disable_control_flow_v2()
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        feed, outputs = getattr(detector, model.recipe)(session, *model.arguments)
        (folder / "model.pb").write_bytes(session.graph_def.SerializeToString())
        case = {"model": "model.pb", "inputs": [x.name for x in feed], "outputs": [y.name for y in outputs]}
        return case, list(feed.values()), session.run(outputs, feed)


def _write_function(model: Model, folder: Path) -> _Written:
    network: networks.Network = getattr(networks, model.recipe)(*model.arguments)
    free = {0, *network.free_axes}
    signature = [
        tf.TensorSpec([None if axis in free else size for axis, size in enumerate(array.shape)], array.dtype, name)
        for name, array in network.sample.items()
    ]
    function = tf.function(lambda *inputs: {"result": network.forward(*inputs)}).get_concrete_function(*signature)

    if model.saved_model:
        owner = tf.Module()
        owner.weights = list(network.model.variables)
        tf.saved_model.save(owner, str(folder / "saved_model"), signatures=function)
        case = {"model": "saved_model", "inputs": list(network.sample), "outputs": ["result"]}
    else:
        frozen = convert_variables_to_constants_v2(function, lower_control_flow=False)
        (folder / "model.pb").write_bytes(frozen.graph.as_graph_def().SerializeToString())
        case = {"model": "model.pb", "inputs": [x.name for x in frozen.inputs], "outputs": [frozen.outputs[0].name]}

    answer = function(*map(tf.constant, network.sample.values()))["result"].numpy()
    return case, list(network.sample.values()), [answer]
