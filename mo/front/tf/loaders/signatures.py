"""Chooses a MetaGraph's signature, and names its tensors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mo.errors import ModelError, OptionError, suggestion
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import TensorRef
from mo.options import Options

DEFAULT_SIGNATURES = ("serving_default", "default")  # the second is TensorFlow Hub's


def signature_names(meta_graph: Any) -> list[str]:
    return sorted(name for name in meta_graph.signature_def if not name.startswith("__saved_model_"))


def choose_signature(meta_graph: Any, options: Options) -> Any | None:
    """None if the model leaves it open and --output names tensors of the graph instead."""
    signatures = meta_graph.signature_def
    names = signature_names(meta_graph)
    if options.signature is not None:
        if options.signature not in names:
            raise OptionError(
                f"The model has no signature {options.signature!r}. It has {_listed(names)}.",
                suggestion(options.signature, names),
            )
        return signatures[options.signature]
    if usual := names if len(names) == 1 else [name for name in DEFAULT_SIGNATURES if name in names]:
        return signatures[usual[0]]
    keys = {key for name in names for key in signatures[name].outputs}
    if options.outputs and keys.isdisjoint(options.outputs):
        return None
    if names:
        raise OptionError(
            f"The model has several signatures and no default: {_listed(names)}.", "Choose one with --signature."
        )
    raise ModelError(
        "The SavedModel has no signature and no traced function, so it does not say what its inputs and outputs are.",
        "Save it again with `tf.saved_model.save(model, path, signatures=...)` or Keras's `model.export(path)`. "
        "For a TensorFlow 1 model, naming the outputs with --output is enough.",
    )


def apply_signature(model: SourceModel, signature: Any) -> None:
    model.inputs, model.outputs = _tensors(signature.inputs), _tensors(signature.outputs)
    for key, ref in [*model.inputs.items(), *model.outputs.items()]:
        if ref.node not in model.graph.nodes:
            raise ModelError(
                f"The signature's {key!r} is the tensor {str(ref)!r}, which is not in the graph.",
                "Export the model again.",
            )


def _tensors(infos: Mapping[str, Any]) -> dict[str, TensorRef]:
    found = sorted(component for key, info in infos.items() for component in _components(key, info))
    if len(dict(found)) != len(found):
        raise ModelError("A key of the signature is also the name of a sparse or ragged tensor's part.", "Rename it.")
    return dict(found)


def _components(key: str, info: Any) -> Iterator[tuple[str, TensorRef]]:
    """A sparse or ragged tensor is several plain ones."""
    if info.HasField("coo_sparse"):
        for part in ("indices", "values", "dense_shape"):
            yield f"{key}/{part}", TensorRef.parse(getattr(info.coo_sparse, f"{part}_tensor_name"))
    elif info.HasField("composite_tensor"):
        for position, component in enumerate(info.composite_tensor.components):
            yield from _components(f"{key}/{position}", component)
    else:
        yield key, TensorRef.parse(info.name)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(repr, names)) or "none"
