"""Reads a TFRecord file into the inputs that stand for a model's features, with the model's own parser."""

from __future__ import annotations

import itertools
from pathlib import Path

import numpy as np
import tensorflow as tf

from mo import plugins
from mo.errors import OptionError
from mo.front.formats import load
from mo.front.tf.extractors.utils import converting
from mo.front.tf.graph.input_ops import PARSERS
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.io.interface import choose_interface
from mo.model import Model
from mo.options import Options
from mo.tools.reference.images import decode_images
from mo.tools.reference.program import Program

MAX_RECORDS = 32  # of each file, because a data set's shard holds far more than a check needs


def read_records(path: Path, model: Model, options: Options) -> list[dict[str, np.ndarray]]:
    """A data set for each batch of records, with the parser's defaults for the features that they lack."""
    with converting(lambda warning: None):  # the conversion gave these warnings
        source = load(options)
        interface = choose_interface(source, options, lambda warning: None)
        parsers, graph = interface.parsers, source.graph
        if len({parser.source for parser in parsers}) != 1:
            raise OptionError(
                f"{str(path)!r} holds records, but the model does not parse exactly one input of them.",
                "Give the inputs in a .npz file.",
            )
        program = Program(graph, {*plugins.load_plugins(options.extensions).registry.by_op, *PARSERS})
        body, serialized = program.main, {parser.node.inputs[0]: parser.batch for parser in parsers}
        body.edges |= {ref: body.placeholder(ref.node, tf.string.as_datatype_enum) for ref in serialized}
        body.write(graph.ordered([TensorRef(parser.node.name) for parser in parsers], serialized))
        restores = program.write_restores()

    features = {name: TensorRef(x.node.name, port) for x in parsers for name, port in x.features.items()}
    ports = [
        (port, name)
        for port, parameter in zip(model.inputs, model._target_graph.parameters, strict=True)
        for name in features
        if source.inputs[name].node == parameter.origin
    ]
    fetches = {port.name: body.edge(features[name]).name for port, name in ports}
    images = {port.name: x.encoding for port, name in ports if (x := interface.images.get(source.inputs[name]))}
    static = [port.shape[0] for port, name in ports if port.shape and not name.endswith("/dense_shape")]
    size = 1 if () in serialized.values() else next(filter(None, static), 1 if images else None)
    try:
        feeds = []
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tf.import_graph_def(program.graph_def, name="")
            for name, feed in restores:
                session.run(name, feed)
            for batch in _batches(path, size):
                given = {body.edges[ref].name: batch if shape else batch[0] for ref, shape in serialized.items()}
                feeds.append(session.run(fetches, program.constants | given))
        arrays = [{k: np.asarray(v, object if isinstance(v, bytes) else None) for k, v in x.items()} for x in feeds]
        return [x | {name: decode_images(x[name], encoding) for name, encoding in images.items()} for x in arrays]
    except (tf.errors.OpError, ValueError) as error:
        cause = getattr(error, "message", str(error)).partition("Original stack trace")[0].strip().splitlines()
        detail = next((line for line in reversed(cause) if line.strip() and "[[" not in line), "").strip()
        raise OptionError(
            f"The model cannot parse the records of {str(path)!r}: {detail}",
            "Give an uncompressed TFRecord file with the features that the model reads.",
        ) from error


def _batches(path: Path, size: int | None) -> list[list[bytes]]:
    """The first records, in batches of `size`, or in one."""
    # An absolute path, because TensorFlow would take a relative one such as `gs://x` for an address.
    reader = tf.compat.v1.io.tf_record_iterator(str(path.absolute()))
    records = list(itertools.islice(reader, max(MAX_RECORDS, size or 0)))
    size = size or max(len(records), 1)
    if len(records) < size:
        raise OptionError(f"{str(path)!r} has {len(records)} records, but the model needs {size}.")
    return [records[start : start + size] for start in range(0, len(records) - size + 1, size)]
