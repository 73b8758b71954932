"""Gives each variable of a graph its value from a checkpoint."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.checkpoint.locate import open_checkpoint
from mo.front.tf.checkpoint.reader import Checkpoint
from mo.front.tf.checkpoint.slices import extent
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.graph.sharing import ResourceKey, SharedVariables, resource_key
from mo.front.tf.loaders.assignments import VARIABLE_OPS, Assignment, Restored, assignments, restore_roots
from mo.front.tf.loaders.tables import restore_tables
from mo.ir.tensor import Region, Tensor
from mo.ir.types import shape_text, type_name

_WRONG_CHECKPOINT = "Use the checkpoint that was saved from this graph."
_FREEZE = "Freeze the model in TensorFlow, and convert the frozen graph."
_OBJECT_ATTRIBUTE = "/.ATTRIBUTES/"
_FIRST_PRODUCER_WITH_SCALAR_SHAPES = 22  # before it, an empty shape also meant an unknown one


def attach_checkpoint(model: SourceModel, checkpoint_path: str | os.PathLike[str]) -> None:
    """For a GraphDef, which does not say which of its nodes restore it."""
    checkpoint = open_checkpoint(Path(checkpoint_path))
    attach_variables(model, lambda: checkpoint, None, {})


def attach_variables(
    model: SourceModel, open_it: Callable[[], Checkpoint], restore_op: str | None, objects: Mapping[str, int]
) -> None:
    """Set each variable's `stored_value`. The checkpoint is opened when the first one is read.

    `objects` gives, for the nodes that have one, their number in a TensorFlow 2 checkpoint's object graph.
    """
    open_it = functools.cache(open_it)
    restore_tables(model, open_it, restore_op)
    variables = [node for node in model.graph.nodes.values() if node.op in VARIABLE_OPS]
    if variables:
        values = _Values(model, open_it, restore_op, objects)
        for node in variables:
            node.stored_value = functools.cache(functools.partial(values.of, node))
        model.graph.library.variables = SharedVariables(sorted(variables, key=values.precedence), values.is_object)


def _identity(variable: SourceNode) -> ResourceKey:
    return resource_key(variable, variable.name)


class _Writes:
    """What is written to each variable."""

    def __init__(self, found: Iterable[Assignment]) -> None:
        self._by_node: dict[str, list[Restored | SourceNode | None]] = {}
        self._by_identity: dict[ResourceKey, list[Restored | SourceNode | None]] = {}
        self.keys: set[str] = set()
        for variable, source in found:
            self._by_node.setdefault(variable.name, []).append(source)
            self._by_identity.setdefault(_identity(variable), []).append(source)
            if isinstance(source, Restored):
                self.keys.add(source.key)

    def through(self, handle: SourceNode) -> list[Restored | SourceNode | None]:
        return self._by_node.get(handle.name, [])

    def to(self, variable: SourceNode) -> list[Restored | SourceNode | None]:
        return self.through(variable) or self._by_identity.get(_identity(variable), [])


class _Values:
    """Loading a model runs its restore op and then its init op."""

    def __init__(
        self, model: SourceModel, open_it: Callable[[], Checkpoint], restore_op: str | None, objects: Mapping[str, int]
    ) -> None:
        self._graph, self._open, self._objects = model.graph, open_it, objects
        found = assignments(model.graph, [restore_op] if restore_op else restore_roots(model.graph))
        self._restored = _Writes(write for write in found if restore_op or isinstance(write.source, Restored))
        self._initialised = _Writes(assignments(model.graph, model.initializers))

    def precedence(self, handle: SourceNode) -> tuple[bool, bool]:
        """Of one variable's handles, one that is restored comes first, and then the one that it is named after."""
        return not self._restored.through(handle), handle.name != _identity(handle).name

    def is_object(self, handle: SourceNode) -> bool:
        """Whether the handle stands for an object of a TensorFlow 2 checkpoint."""
        keys = [source.key for source in self._restored.through(handle) if isinstance(source, Restored)]
        return handle.name in self._objects or any(_OBJECT_ATTRIBUTE in key for key in keys)

    def of(self, variable: SourceNode) -> np.ndarray | Tensor:
        written = self._initialised.to(variable)
        if written and not any(isinstance(source, Restored) for source in written):
            if len(written) > 1 or not isinstance(written[0], SourceNode):
                raise UnsupportedError("the model's init op computes this variable's value.", _FREEZE)
            return written[0].array("value")
        checkpoint = self._open()
        restored = self._from_saver(variable, checkpoint) or self._by_name(variable, checkpoint)
        if restored is None:
            keys = [source.key for source in self._restored.to(variable) if isinstance(source, Restored)]
            key = keys[0] if keys else variable.name
            raise ModelError(
                f"the variable {key!r} is missing from the checkpoint {str(checkpoint.path)!r}.",
                f"{_WRONG_CHECKPOINT} If the variable is not saved, make it an input with --input.",
            )
        return self._read(variable, checkpoint, restored)

    def _from_saver(self, variable: SourceNode, checkpoint: Checkpoint) -> Restored | None:
        sources = self._restored.to(variable)
        if not all(isinstance(source, Restored) for source in sources):
            raise UnsupportedError("the model's saver computes this variable's value while restoring it.", _FREEZE)
        found = sorted({source for source in sources if isinstance(source, Restored) and source.key in checkpoint})
        if len({source.key for source in found}) > 1:  # several savers: the plain one wins, as when freezing
            own = [source for source in found if source.key in (variable.name, variable.name.rpartition("/part_")[0])]
            if not own:
                raise ModelError(
                    f"the graph's savers restore this variable from both {found[0].key!r} and {found[-1].key!r}.",
                    "Convert the .meta file, which says which saver to use.",
                )
            return own[0]
        return found[0] if found else None

    def _by_name(self, variable: SourceNode, checkpoint: Checkpoint) -> Restored | None:
        if (key := checkpoint.key_of_object(self._objects.get(variable.name, -1))) and key in checkpoint:
            return Restored(key)
        names = [variable.name, _identity(variable).name]
        for name in names:
            if name in checkpoint and name not in self._restored.keys:
                return Restored(name)
        for name in names:
            keys = list(checkpoint.keys_by_variable_name.get(name, ()))
            if len(keys) == 1 and keys[0] in checkpoint and keys[0] not in self._restored.keys:
                return Restored(keys[0])
        return _partition(self._graph, variable, checkpoint)

    def _read(self, variable: SourceNode, checkpoint: Checkpoint, restored: Restored) -> np.ndarray | Tensor:
        saved = checkpoint.describe(restored.key)
        region = _region(restored, saved.shape) if restored.part else None
        shape, wanted = saved.shape if region is None else extent(region), variable.shape("shape")
        old = variable.op == "Variable" or self._graph.library.producer < _FIRST_PRODUCER_WITH_SCALAR_SHAPES
        if wanted is None or (old and not wanted):
            wanted = shape
        known = tuple(size for size in wanted if size is not None)
        if restored.reshaped and known == wanted and math.prod(known) == math.prod(shape):
            shape = known
        same_shape = len(wanted) == len(shape) and all(a in (None, b) for a, b in zip(wanted, shape, strict=True))
        if variable.dtype("dtype") != saved.dtype or not same_shape:
            declared = ",".join("?" if size is None else str(size) for size in wanted)
            raise ModelError(
                f"the variable is {type_name(variable.dtype('dtype'))}[{declared}], but the checkpoint's "
                f"{restored.key!r} is {type_name(saved.dtype)}{shape_text(shape)}.",
                _WRONG_CHECKPOINT,
            )
        value = checkpoint.read(restored.key, region)
        return value.reshaped(shape) if isinstance(value, Tensor) else value.reshape(shape)


def _region(restored: Restored, shape: tuple[int, ...]) -> Region:
    """A part is the whole tensor's dimensions and then `start,length` or `-` for each axis: `10 4 0,5:-`."""
    *sizes, axes = restored.part.split(" ")
    matches = [re.fullmatch(r"-|([0-9]{1,18}),([0-9]{1,18})", axis) for axis in axes.split(":")]
    if sizes != list(map(str, shape)) or len(matches) != len(shape) or not all(matches):
        raise ModelError(
            f"the part {restored.part!r} does not fit the checkpoint's {restored.key!r}, of {shape_text(shape)}.",
            _WRONG_CHECKPOINT,
        )
    return tuple(
        slice(int(match[1]), int(match[1]) + int(match[2])) if match and match[1] else slice(0, size)
        for match, size in zip(matches, shape, strict=True)
    )


def _partition(graph: SourceGraph, variable: SourceNode, checkpoint: Checkpoint) -> Restored | None:
    """Without a saver, `NAME/part_0`, `NAME/part_1`... are taken to follow each other along one axis of NAME."""
    key = variable.name.rpartition("/part_")[0]
    if key not in checkpoint:
        return None
    whole, parts = checkpoint.describe(key).shape, dict[str, tuple[int, ...]]()
    while (node := graph.nodes.get(f"{key}/part_{len(parts)}")) and node.op in VARIABLE_OPS:
        parts[node.name] = tuple(size or 0 for size in node.shape("shape") or ())
    if variable.name not in parts or any(len(shape) != len(whole) for shape in parts.values()):
        return None
    position = list(parts).index(variable.name)
    for axis, size in enumerate(whole):
        lengths = [shape[axis] for shape in parts.values()]
        if sum(lengths) == size and (len(parts) == 1 or lengths[position] != size):
            axes = ["-"] * len(whole)
            axes[axis] = f"{sum(lengths[:position])},{lengths[position]}"
            return Restored(key, " ".join([*map(str, whole), ":".join(axes)]))
    return None
