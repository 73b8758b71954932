"""Which feature, and which part of it, each output of a tf.Example parser is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mo.errors import ModelError
from mo.front.tf.graph.declared import Sizes
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import constant

_INT64 = 9  # DT_INT64


class Feature(NamedTuple):
    name: str
    dtype: int  # TensorFlow's number
    shape: Sizes | None
    batched: bool = False  # whether its first axis counts the records


class _ComputedKeysError(Exception):
    """The keys are not constants."""


def parsed_features(graph: SourceGraph, node: SourceNode, batch: Sizes) -> list[Feature] | None:
    """One for each output, or None if the keys are computed. `batch` is the shape of the serialized records."""
    try:
        features = list(_sequence(graph, node, batch) if "Sequence" in node.op else _example(graph, node, batch))
    except _ComputedKeysError:
        return None
    except (ValueError, IndexError):  # lists of different lengths
        features = []
    if len(features) != node.output_count():
        cause = "its keys, types and shapes do not match."
        raise ModelError(cause, "The file is probably damaged. Export it again.").at(node.name, node.op)
    return features


def _example(graph: SourceGraph, node: SourceNode, batch: Sizes) -> Iterator[Feature]:
    if node.op == "ParseExampleV2":
        sparse, dense, ragged = (_constant_keys(graph, [node.inputs[port]]) for port in (2, 3, 4))
    elif node.op == "ParseExample":
        sparse, dense, ragged = *_listed_keys(graph, node, "Nsparse", "Ndense"), []
    else:
        sparse, dense, ragged = _attribute_keys(node, "sparse_keys"), _attribute_keys(node, "dense_keys"), []
    yield from _sparse(sparse, node.ints("sparse_types", ()), len(batch) + 1)
    yield from _dense(dense, node.ints("Tdense", ()), node.shapes("dense_shapes"), batch)
    yield from _ragged(node, "", ragged, ["row_splits"])


def _sequence(graph: SourceGraph, node: SourceNode, batch: Sizes) -> Iterator[Feature]:
    ragged, list_ragged = list[str](), list[str]()
    kinds = ("context_sparse", "context_dense", "feature_list_sparse", "feature_list_dense")
    if node.op == "ParseSequenceExampleV2":
        keys = [_constant_keys(graph, [node.inputs[port]]) for port in range(2, 8)]
        sparse, dense, ragged, list_sparse, list_dense, list_ragged = keys
    elif node.op == "ParseSequenceExample":
        sparse, dense, list_sparse, list_dense = (_attribute_keys(node, f"{kind}_keys") for kind in kinds)
    else:
        sparse, dense, list_sparse, list_dense = _listed_keys(graph, node, *(f"N{kind}" for kind in kinds))
    yield from _sparse(sparse, node.ints("context_sparse_types"), len(batch) + 1)
    yield from _dense(dense, node.ints("Tcontext_dense"), node.shapes("context_dense_shapes"), batch)
    yield from _ragged(node, "context_", ragged, ["row_splits"])
    yield from _sparse(list_sparse, node.ints("feature_list_sparse_types"), len(batch) + 2)
    shapes = node.shapes("feature_list_dense_shapes")
    yield from _dense(
        list_dense, node.ints("feature_list_dense_types"), [None if x is None else (None, *x) for x in shapes], batch
    )
    if node.op != "ParseSingleSequenceExample":
        yield from (Feature(f"{key}/lengths", _INT64, batch, bool(batch)) for key in list_dense)
    yield from _ragged(node, "feature_list_", list_ragged, ["outer_splits", "inner_splits"])


def _sparse(keys: Sequence[str], types: Sequence[int], rank: int) -> Iterator[Feature]:
    yield from (Feature(f"{key}/indices", _INT64, (None, rank)) for key in keys)
    yield from (Feature(f"{key}/values", dtype, (None,)) for key, dtype in zip(keys, types, strict=True))
    yield from (Feature(f"{key}/dense_shape", _INT64, (rank,)) for key in keys)


def _dense(keys: Sequence[str], types: Sequence[int], shapes: Sequence[Sizes | None], batch: Sizes) -> list[Feature]:
    full = [None if shape is None else (*batch, *shape) for shape in shapes]
    return [Feature(*parts, batched=bool(batch)) for parts in zip(keys, types, full, strict=True)]


def _ragged(node: SourceNode, prefix: str, keys: Sequence[str], splits: Sequence[str]) -> Iterator[Feature]:
    for part in "values", *splits:
        types = node.ints(f"{prefix}ragged_{'value' if part == 'values' else 'split'}_types", ())
        yield from (Feature(f"{key}/{part}", dtype, (None,)) for key, dtype in zip(keys, types, strict=True))


def _listed_keys(graph: SourceGraph, node: SourceNode, *counts: str) -> Iterator[list[str]]:
    """The older parsers take each key as an input of its own, from port 2 on."""
    start = 2
    for count in map(node.integer, counts):
        yield _constant_keys(graph, node.inputs[start : start + count])
        start += count


def _constant_keys(graph: SourceGraph, refs: Sequence[TensorRef]) -> list[str]:
    keys = []
    for ref in refs:
        if (node := constant(graph, ref)) is None:
            raise _ComputedKeysError
        keys += [_text(key) for key in node.array("value").ravel().tolist()]
    return keys


def _attribute_keys(node: SourceNode, name: str) -> list[str]:
    return [_text(key.encode("latin-1")) for key in node.texts(name, ())]


def _text(key: object) -> str:
    return key.decode(errors="backslashreplace") if isinstance(key, bytes) else str(key)
