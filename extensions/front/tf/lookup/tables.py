"""Hash tables. Their entries become constants, which a lookup searches."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

import numpy as np

from mo.errors import CUT_IT_OFF, ModelError, ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.graph.sharing import resource_key
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Table
from mo.ir.op import Op
from mo.ir.tensor import Stored
from mo.ir.types import INT_MAX, INT_MIN, i64, is_integer, is_static, string, unify
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import empty
from mo.ops.targets import ByTarget, refuse_for_openvino, warn_for_openvino
from mo.ops.whole_strings import FormatInteger, Lookup

from .._common.integers import wide_input
from ._key_search import search_computed, search_constant, search_numerals
from ._vocabulary import read_columns

_OPERANDS = (Table, Value)
_MOST_STEPS = 8  # from constants to the keys that are computed from them
_CUT = "Cut the model after the lookup with --input."
_NARROW = "In IR, integers must fit in 32 bits, also those that are looked up."
_ONE_RUN = (
    "IR keeps no table between inferences, so what one inference writes must not matter to the next. "
    "A table that a checkpoint fills is refused."
)


class Entries(NamedTuple):
    """Two vectors. Keys that are known when converting are an array, distinct and in ascending order."""

    keys: np.ndarray | Value
    values: Value
    inherited: bool = False  # they include whatever earlier inferences wrote


@extractor(
    "HashTable",
    "HashTableV2",
    "AnonymousHashTable",
    "MutableHashTable",
    "MutableHashTableV2",
    limits="Keys are integers or strings.",
)
def hash_table(b: Builder, node: SourceNode) -> Table:
    table = Table(b.origin, node.dtype("key_dtype"), node.dtype("value_dtype"), node.op.startswith("Mutable"))
    if table.key_type != string and not is_integer(table.key_type):
        raise UnsupportedError("only tables with integers or strings as keys are supported.", _CUT)
    key = resource_key(node, b.origin)
    table.saved = key in node.scope.graph.library.saved_tables
    table.initial = table.unfilled = Failure(_unfilled(table).at(b.origin, node.op))
    return node.scope.memory.tables.setdefault(key, table)


def _unfilled(table: Table) -> UnsupportedError:
    if table.saved:
        return UnsupportedError(
            "this mutable table is filled from a checkpoint, and none is given that holds it.",
            f"Convert the SavedModel, or name the checkpoint with --input_checkpoint. Or: {_CUT}",
        )
    return UnsupportedError(
        "nothing in the model fills this table.",
        f"Convert the SavedModel, or keep the table's initialiser among the outputs when freezing. Or: {_CUT}",
    )


def _computed(x: Value, steps: int = _MOST_STEPS) -> np.ndarray | None:
    """The elements of `x`, if constants decide them. A long Range, for example, is too large to have been folded."""
    if x.tensor is not None:
        return x.tensor.array()
    op = x.producer
    if not (steps and op.pure and len(op.outputs) == 1 and type(op).evaluate is not Op.evaluate and op.inputs):
        return None
    operands = [_computed(operand, steps - 1) for operand in op.inputs]
    if any(operand is None for operand in operands) or (result := op.evaluate(*operands)) is None:
        return None
    return np.asarray(result, x.dtype)


def _fits_ir(b: Builder, entries: Entries) -> bool:
    """If it does not, the model can be saved only as ONNX."""
    if isinstance(entries.keys, Value):
        return True
    columns = {"keys": entries.keys}
    if is_integer(entries.values.dtype) and entries.values.tensor is not None:
        columns["values"] = entries.values.tensor.array()
    for what, array in columns.items():
        if is_integer(array.dtype) and array.size and (array.min() < INT_MIN or array.max() > INT_MAX):
            cause = f"the table has {what} beyond 32 bits, which the CPU plugin cannot hold exactly."
            refuse_for_openvino(b, cause, f"Convert to ONNX. Or: {_CUT}")
            return False
    return True


def _entries(b: Builder, keys: Value, values: Value, inherited: bool = False) -> Entries:
    """Among equal keys, the last wins."""
    unify([keys.shape, values.shape])
    keys, values = b.flatten(keys), b.flatten(values)
    known_keys, known_values = _computed(keys), _computed(values)
    if known_keys is None:
        return Entries(keys, values, inherited)
    distinct, places = np.unique(known_keys[::-1], return_index=True)
    kept = len(known_keys) - 1 - places
    if known_values is None:
        entries = Entries(distinct, b.gather(values, b.const(kept)), inherited)
    else:
        entries = Entries(distinct, b.const(known_values[kept]), inherited)
    _fits_ir(b, entries)
    return entries


def _key_vector(b: Builder, entries: Entries) -> Value:
    return entries.keys if isinstance(entries.keys, Value) else b.const(entries.keys)


def _fill(b: Builder, node: SourceNode, table: Table, keys: Value, values: Value, source: str) -> list[Value]:
    entries = _entries(b, keys, values)
    if not table.mutable and (isinstance(entries.keys, Value) or entries.values.tensor is None):
        raise UnsupportedError("the table is filled once, from values that are computed at inference time.", _CUT)
    if not table.mutable and entries.keys.shape != b.flatten(keys).shape:
        _refuse_conflicts(_computed(keys), _computed(values), source)
    if table.mutable or node.scope.read(table) is table.unfilled:
        node.scope.state[table] = entries
    return []


def _refuse_conflicts(keys: np.ndarray | None, values: np.ndarray | None, source: str) -> None:
    """A static table may be given a key twice only with one value."""
    if keys is None or values is None:
        return
    seen: dict[Any, Any] = {}
    for position, (key, value) in enumerate(zip(keys.ravel().tolist(), values.ravel().tolist(), strict=True), 1):
        if seen.setdefault(key, value) != value:
            shown = key.decode(errors="replace") if isinstance(key, bytes) else key
            raise ModelError(
                f"entry {position} of {source} repeats the key {shown!r} with another value, which TensorFlow refuses.",
                "Use the vocabulary that the model was trained with, which has each key once.",
            )


@extractor(
    "InitializeTable",
    "InitializeTableV2",
    "LookupTableImport",
    "LookupTableImportV2",
    accepts=_OPERANDS,
    writes=True,
    limits=_NARROW,
)
def initialize(b: Builder, node: SourceNode, table: Table, keys: Value, values: Value) -> list[Value]:
    return _fill(b, node, table, keys, values, "the table")


@extractor(
    "InitializeTableFromTextFile",
    "InitializeTableFromTextFileV2",
    accepts=_OPERANDS,
    writes=True,
    limits="The file must be in the model's folder.",
)
def initialize_from_file(b: Builder, node: SourceNode, table: Table, filename: Value) -> list[Value]:
    name = os.fsdecode(filename.require("the file's name").item())
    keys, values = read_columns(node, name, table.key_type, table.value_type)
    return _fill(b, node, table, b.const(keys), b.const(values), repr(name))


def _present(node: SourceNode, table: Table) -> Entries | Failure:
    entries = node.scope.read(table)
    if isinstance(entries, Entries) and entries is table.initial and table.mutable:
        return entries._replace(inherited=True)
    return entries


@extractor("LookupTableInsert", "LookupTableInsertV2", accepts=_OPERANDS, writes=True, limits=_ONE_RUN)
def insert(b: Builder, node: SourceNode, table: Table, keys: Value, values: Value) -> list[Value] | Failure:
    if not table.mutable:
        raise ModelError("the table is not mutable.")
    before = _present(node, table)
    if before is table.unfilled and not table.saved:
        after = _entries(b, keys, values, inherited=True)
    elif isinstance(before, Failure):
        return []
    else:
        keys = b.concat([_key_vector(b, before), b.flatten(keys)], 0)
        after = _entries(b, keys, b.concat([before.values, b.flatten(values)], 0), before.inherited)
    if after.inherited and isinstance(after.keys, Value):
        raise UnsupportedError("the table accumulates keys from one inference to the next, which IR cannot do.", _CUT)
    node.scope.state[table] = after
    return []


def _observed(node: SourceNode, table: Table) -> Entries | Failure:
    entries = _present(node, table)
    if isinstance(entries, Entries) and entries.inherited and node.scope.memory.running:
        table.observed.append(node.scope.read(table))
    return entries


@extractor("LookupTableFind", "LookupTableFindV2", accepts=_OPERANDS, limits=_NARROW)
def find(b: Builder, node: SourceNode, table: Table, wanted: Value, default: Value) -> Value | Failure:
    entries = _observed(node, table)
    if isinstance(entries, Failure):
        return entries
    if (wanted.dtype, default.dtype) != (table.key_type, table.value_type):
        raise ShapeError(f"the keys {wanted.type} and the default {default.type} are not of the table's types.")
    if is_static(wanted.shape) and 0 in wanted.shape:
        return empty(b, b.shape_of(wanted), table.value_type)
    fits_ir = _fits_ir(b, entries)
    if source := wide_input(wanted):
        warn_for_openvino(
            b,
            f"its keys come from {source}, which the CPU plugin narrows to 32 bits, so an id beyond that range wraps "
            "around and may find another key. Replace such ids with one that is not in the table before inference.",
        )
    keys, values, flat = entries.keys, entries.values, b.flatten(wanted)
    fallback = b.flatten(default)  # one default for all keys, or one for each
    if 0 in values.shape:
        result = b.gather(fallback, b.mod(b.range(0, b.dim(flat, 0)), b.dim(fallback, 0)))
    elif isinstance(keys, Value):
        found, places = search_computed(b, keys, flat)
        values = b.concat([values, fallback], 0)  # there may be no entries
        result = node.scope.apply("SelectV2", found, b.gather(values, places), fallback)
    elif not fits_ir:
        result = _looked_up(b, keys, values, flat, fallback)
    else:
        if (integers := node.scope.memory.numerals.get(wanted)) is not None:
            found, places = search_numerals(b, keys, b.flatten(integers))
            flat = b(FormatInteger(b.flatten(integers)))  # so that the bytes of the text are dead
        else:
            found, places = search_constant(b, keys, flat)
        result = node.scope.apply("SelectV2", found, b.gather(values, places), fallback)
        if result.tensor is None:
            result = b(ByTarget(result, _looked_up(b, keys, values, flat, fallback)))
    return result if wanted.rank == 1 else b.reshape(result, b.shape_of(wanted))


def _looked_up(b: Builder, keys: np.ndarray, values: Value, wanted: Value, fallback: Value) -> Value:
    """The form for ONNX, which has hash tables."""
    if values.dtype == i64 and values.tensor is not None and fallback.ints is not None and len(fallback.ints) == 1:
        return b(Lookup(wanted, (Stored(keys), values.tensor), fallback.ints[0]))
    places = b(Lookup(wanted, (Stored(keys), Stored(np.arange(len(keys)))), -1))
    return b.select(b.less(places, 0), fallback, b.gather(values, b.maximum(places, 0)))


def _listed(node: SourceNode, table: Table) -> Entries | Failure:
    entries = _observed(node, table)
    if isinstance(entries, Entries) and isinstance(entries.keys, Value):
        raise UnsupportedError("the table's keys are computed at inference time.", CUT_IT_OFF)
    return entries


@extractor("LookupTableSize", "LookupTableSizeV2", accepts=_OPERANDS, limits="The keys must be constants.")
def size(b: Builder, node: SourceNode, table: Table) -> Value | Failure:
    entries = _listed(node, table)
    return entries if isinstance(entries, Failure) else b.const(entries.keys.shape[0], i64)


@extractor(
    "LookupTableExport",
    "LookupTableExportV2",
    accepts=_OPERANDS,
    limits="The keys must be constants. They come in ascending order, where TensorFlow's order is arbitrary.",
)
def export(b: Builder, node: SourceNode, table: Table) -> list[Any]:
    entries = _listed(node, table)
    if isinstance(entries, Failure):
        return [entries] * 2
    _fits_ir(b, entries)
    return [_key_vector(b, entries), entries.values]
