"""Chooses a TensorFlow Lite file's subgraph by its signature, and names its inputs and outputs."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from mo.errors import OptionError, suggestion
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.loaders.signatures import DEFAULT_SIGNATURES
from mo.front.tflite.schema import Table
from mo.front.tflite.subgraphs import LiteFile, Subgraph
from mo.options import Options

FORMAT_NAME = "TensorFlow Lite model"


class LiteModel(SourceModel):
    """It also knows where it is in the file, for the tools that run or describe that."""

    file: LiteFile
    main: Subgraph

    @functools.cached_property
    def indices(self) -> dict[TensorRef, int]:
        return {ref: index for index, ref in self.main.refs.items()}


def load_tflite(data: memoryview, options: Options) -> SourceModel:
    file = LiteFile(data)
    signature = choose_signature(file, options)
    main = Subgraph(file, signature["subgraph_index"] if signature else 0)
    inputs = _keyed(main.graph, main.input_indices, main.inputs, signature["inputs"] if signature else [])
    outputs = _keyed(main.graph, main.output_indices, main.outputs, signature["outputs"] if signature else [])
    model = LiteModel(main.graph, FORMAT_NAME, inputs, outputs)
    model.file, model.main = file, main
    model.initializers, model.effects = main.initializers, main.effects
    return model


def choose_signature(file: LiteFile, options: Options) -> Table | None:
    signatures = {signature["signature_key"]: signature for signature in file.root["signature_defs"]}
    listed = ", ".join(map(repr, signatures)) or "none"
    if options.signature is not None:
        if options.signature not in signatures:
            cause = f"The model has no signature {options.signature!r}. It has {listed}."
            raise OptionError(cause, suggestion(options.signature, signatures))
        return signatures[options.signature]
    usual = [name for name in signatures if len(signatures) == 1 or name in DEFAULT_SIGNATURES]
    if signatures and not usual:
        raise OptionError(f"The model has several signatures and no default: {listed}.", "Choose one with --signature.")
    return signatures[usual[0]] if usual else None


def _keyed(
    graph: SourceGraph, indices: Sequence[int], refs: Sequence[TensorRef], entries: Sequence[Table]
) -> dict[str, TensorRef]:
    """In the subgraph's order, by which applications address them. A tensor without a key goes by its name."""
    keys: dict[int, list[str]] = {}
    for entry in entries:
        keys.setdefault(entry["tensor_index"], []).append(entry["name"])
    last = {index: position for position, index in enumerate(indices)}
    keyed: dict[str, TensorRef] = {}
    for position, (index, ref) in enumerate(zip(indices, refs, strict=True)):
        # A tensor that is listed twice keeps both positions, each with a name of its own.
        spare = graph.unused_name(f"{ref.node}_{position}") if ref.node in keyed else ref.node
        own = keys.get(index) or [spare]
        keyed |= dict.fromkeys(own if position == last[index] else [own.pop(0)], ref)
    return keyed
