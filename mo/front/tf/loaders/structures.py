"""The nested arguments and results of a saved function, flattened in TensorFlow's order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from mo.errors import ModelError

_INT64 = 9  # DT_INT64
_SPARSE, _RAGGED = 1, 3  # of TypeSpecClass
_MAX_RAGGED_RANK = 254
_SCALARS = ("float64_value", "int64_value", "string_value", "bool_value")


class Spec(NamedTuple):
    dtype: int  # TensorFlow's number
    shape: tuple[int, ...] | None  # with -1 for an unknown dimension
    name: str = ""


class Opaque(NamedTuple):
    """A Python value that is no number, string or None, or a composite tensor that is neither sparse nor ragged."""

    content: bytes


class Leaf(NamedTuple):
    path: tuple[str | int, ...]
    value: Spec | Opaque | float | str | None
    part: str = ""  # of a sparse or ragged tensor, named as in a signature


def damaged(detail: str) -> ModelError:
    return ModelError(f"The SavedModel's object graph is damaged: {detail}.", "Download or export it again.")


def members(structure: Any) -> dict[Any, Any] | None:
    """What a list, tuple or dict holds, by position or key. None for anything else."""
    match kind := structure.WhichOneof("kind"):
        case "list_value" | "tuple_value":
            return dict(enumerate(getattr(structure, kind).values))
        case "dict_value":
            return {key: structure.dict_value.fields[key] for key in sorted(structure.dict_value.fields)}
        case "named_tuple_value":
            return {pair.key: pair.value for pair in structure.named_tuple_value.values}
    return None


def leaves(structure: Any, path: tuple[str | int, ...] = ()) -> Iterator[Leaf]:
    """The recursion is no deeper than protobuf's limit on nesting."""
    kind = structure.WhichOneof("kind")
    if (inner := members(structure)) is not None:
        for key, member in inner.items():
            yield from leaves(member, (*path, key))
    elif kind in ("tensor_spec_value", "bounded_tensor_spec_value"):
        spec = getattr(structure, kind)
        yield Leaf(path, Spec(spec.dtype, _shape(spec.shape), spec.name))
    elif kind == "type_spec_value" and structure.type_spec_value.type_spec_class in (_SPARSE, _RAGGED):
        yield from (Leaf(path, spec, part) for part, spec in _components(structure.type_spec_value).items())
    elif kind in _SCALARS:
        yield Leaf(path, getattr(structure, kind))
    else:
        yield Leaf(path, None if kind == "none_value" else Opaque(structure.SerializeToString(deterministic=True)))


def _shape(shape: Any) -> tuple[int, ...] | None:
    return None if shape.unknown_rank else tuple(max(dim.size, -1) for dim in shape.dim)


def _components(type_spec: Any) -> dict[str, Spec]:
    """The state is (shape, dtype), and for a ragged tensor also (ragged rank, dtype of the row splits)."""
    state, is_sparse = type_spec.type_state.tuple_value.values, type_spec.type_spec_class == _SPARSE
    if len(state) != (2 if is_sparse else 4):
        raise damaged("a sparse or ragged tensor has no type")
    shape, dtype = _shape(state[0].tensor_shape_value), state[1].tensor_dtype_value
    if is_sparse:
        rank = -1 if shape is None else len(shape)
        return {
            "indices": Spec(_INT64, (-1, rank)),
            "values": Spec(dtype, (-1,)),
            "dense_shape": Spec(_INT64, (rank,)),
        }
    if not 0 <= (ragged_rank := state[2].int64_value) <= _MAX_RAGGED_RANK:
        raise damaged("a ragged tensor has an impossible rank")
    values = Spec(dtype, None if shape is None else (-1, *shape[ragged_rank + 1 :]))
    parts = [values, *[Spec(state[3].tensor_dtype_value, (-1,))] * ragged_rank]
    return {str(position): part for position, part in enumerate(parts)}
