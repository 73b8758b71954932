"""A node of the source graph, and its attributes in Python's terms."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mo.errors import ModelError
from mo.front.tf.extractors.utils import tf_dtype_extractor, tf_dtype_number, tf_tensor_content, tf_tensor_shape
from mo.front.tf.proto.op_defs import op_def
from mo.front.tf.proto.wire import Payloads
from mo.ir.types import DType, element_type

if TYPE_CHECKING:
    from mo.front.tf.translate.scope import Scope

REQUIRED: Any = object()
MAX_PORTS = 100_000  # in one list of a node's inputs or outputs


class TensorRef(NamedTuple):
    """A tensor of the source graph."""

    node: str
    port: int = 0

    def __str__(self) -> str:
        return f"{self.node}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> TensorRef:
        node, colon, port = text.rpartition(":")
        return cls(node, int(port)) if colon and port.isascii() and port.isdigit() and len(port) < 10 else cls(text)


class FunctionRef(NamedTuple):
    name: str
    bindings: dict[str, Any]  # values for the attributes that the function leaves open


class SourceNode:
    """Attributes come from `attrs` (Python values, for nodes that we make), the NodeDef, or the op's defaults."""

    # Set while the node is extracted.
    scope: Scope
    arguments: list[Any]
    results: list[Any] | None = None

    payloads: Payloads | None = None
    bindings: Mapping[str, Any] = {}
    ir_attrs: Mapping[str, Any] = {}  # what `Op.update_node_stat` has set
    # For a variable: reads its value from the checkpoint, as an array or a Tensor. Only needed variables are read.
    stored_value: Callable[[], Any] | None = None
    memo: Any = None  # what its extractor keeps from one translation of the node to the next
    ports_guessed = False  # a function names an output of this op, and we lack the op's definition

    def __init__(
        self,
        name: str,
        op: str,
        inputs: Sequence[TensorRef] = (),
        controls: Sequence[str] = (),
        attrs: Mapping[str, Any] | None = None,
        pb: Any = None,
    ) -> None:
        self.name, self.op, self.inputs, self.controls = name, op, list(inputs), list(controls)
        self.attrs = attrs or {}
        self.node_def = pb

    @classmethod
    def constant(cls, name: str, array: np.ndarray) -> SourceNode:
        """A Const for data from outside the graph, such as a checkpoint. A contiguous array is not copied."""
        number = tf_dtype_number(array.dtype)
        shape = SimpleNamespace(dim=[SimpleNamespace(size=size) for size in array.shape])
        data = {"string_val": array} if array.dtype.kind in "OSU" else {"tensor_content": array.ravel().view(np.uint8)}
        tensor = SimpleNamespace(dtype=number, tensor_shape=shape, **data)
        return cls(name, "Const", attrs={"dtype": number, "value": tensor})

    def copy(self, name: str, inputs: Sequence[TensorRef], controls: Sequence[str]) -> SourceNode:
        twin = SourceNode(name, self.op, inputs, controls, self.attrs, self.node_def)
        twin.payloads, twin.bindings, twin.ports_guessed = self.payloads, self.bindings, self.ports_guessed
        twin.stored_value = self.stored_value
        return twin

    def __repr__(self) -> str:
        return f"<{self.op} {self.name!r}>"

    def __setitem__(self, key: str, value: Any) -> None:
        self.ir_attrs = {**self.ir_attrs, key: value}

    def __getitem__(self, key: str) -> Any:
        return self.ir_attrs[key]

    @property
    def pb(self) -> Any:
        """The NodeDef. A Const has a stand-in, whose data is still in the file."""
        if self.op != "Const":
            return self.node_def
        attr = {
            "value": SimpleNamespace(tensor=self.tensor("value")),
            "dtype": SimpleNamespace(type=self.attr("dtype", 0)),
        }
        return SimpleNamespace(name=self.name, op=self.op, input=[], attr=attr)

    def attr(self, name: str, default: Any = REQUIRED) -> Any:
        """An attribute. A type is its number, a shape a list with -1s or None, and a string is decoded as Latin-1."""
        if name in self.attrs:
            return self.attrs[name]
        if self.node_def is not None and (value := self.node_def.attr.get(name)) is not None:
            return self._decoded(value)
        if (definition := op_def(self.op)) and name in definition.defaults:
            return definition.defaults[name]
        if default is REQUIRED:
            raise ModelError(f"the attribute {name!r} is missing.").at(self.name, self.op)
        return default

    def own_attrs(self) -> dict[str, Any]:
        """The attributes that the node sets explicitly."""
        return {name: self.attr(name) for name in [*(self.node_def.attr if self.node_def else ()), *self.attrs]}

    def _decoded(self, value: Any) -> Any:
        field = value.WhichOneof("value")
        if field == "placeholder":
            if value.placeholder not in self.bindings:
                raise ModelError(f"its caller does not set {value.placeholder!r}.").at(self.name, self.op)
            return self.bindings[value.placeholder]
        if field is None or field == "list":
            return [self._item(kind.name, item) for kind, items in value.list.ListFields() for item in items]
        return self._item(field, getattr(value, field))

    def _item(self, field: str, item: Any) -> Any:
        match field:
            case "s":
                return item.decode("latin-1")
            case "shape":
                return None if item.unknown_rank else [dim.size for dim in item.dim]
            case "tensor" if self.payloads:
                return self.payloads.restore(item)
            case "func":
                return FunctionRef(item.name, {key: self._decoded(value) for key, value in item.attr.items()})
        return item

    def _typed(self, name: str, default: Any, kind: Any, many: bool = False) -> Any:
        value = self.attr(name, default)
        if isinstance(value, (list, tuple)):
            if many and all(isinstance(x, kind) for x in value):
                return tuple(value)
        elif not many and isinstance(value, kind):
            return value
        raise self._wrong_kind(name)

    def _wrong_kind(self, name: str) -> ModelError:
        return ModelError(f"the attribute {name!r} is of the wrong kind.").at(self.name, self.op)

    def integer(self, name: str, default: int = REQUIRED) -> int:
        return self._typed(name, default, int)

    def ints(self, name: str, default: Sequence[int] = REQUIRED) -> tuple[int, ...]:
        return self._typed(name, default, int, many=True)

    def real(self, name: str, default: float = REQUIRED) -> float:
        return float(self._typed(name, default, int | float))

    def reals(self, name: str, default: Sequence[float] = REQUIRED) -> tuple[float, ...]:
        return self._typed(name, default, int | float, many=True)

    def flag(self, name: str, default: bool = REQUIRED) -> bool:
        return bool(self._typed(name, default, int))

    def text(self, name: str, default: str = REQUIRED) -> str:
        return self._typed(name, default, str)

    def texts(self, name: str, default: Sequence[str] = REQUIRED) -> tuple[str, ...]:
        return self._typed(name, default, str, many=True)

    def dtype(self, name: str) -> DType:
        return element_type(tf_dtype_extractor(self.integer(name)))

    def dtypes(self, name: str) -> list[DType]:
        return [element_type(tf_dtype_extractor(number)) for number in self.ints(name)]

    def shape(self, name: str) -> tuple[int | None, ...] | None:
        """None for an unknown dimension, or in place of the whole shape if its rank is unknown or it is not given."""
        return None if self.attr(name, None) is None else _with_nones(self.ints(name))

    def shapes(self, name: str) -> list[tuple[int | None, ...] | None]:
        listed = self._typed(name, (), list | tuple | None, many=True)
        return [None if shape is None else _with_nones(shape) for shape in listed]

    def tensor(self, name: str) -> Any:
        """A TensorProto, or a stand-in for one."""
        if not hasattr(tensor := self.attr(name), "tensor_shape"):
            raise self._wrong_kind(name)
        return tensor

    def array(self, name: str) -> np.ndarray:
        tensor = self.tensor(name)
        return tf_tensor_content(tensor.dtype, tf_tensor_shape(tensor.tensor_shape), tensor)

    def function(self, name: str) -> FunctionRef:
        value = self.attr(name)
        if not isinstance(value, FunctionRef):
            raise ModelError(f"the attribute {name!r} does not name a function.").at(self.name, self.op)
        return value

    def count(self, argument: str, default: int = REQUIRED) -> int:
        """How many tensors an argument of the op's definition stands for."""
        _, listed, attribute = argument.partition("*")
        length = self.attr(attribute, default) if listed else 1
        if not isinstance(length, int | list | tuple):
            raise self._wrong_kind(attribute)
        if isinstance(length, int) and length > MAX_PORTS:
            cause = f"{attribute} is {length:,}, which exceeds the limit of {MAX_PORTS:,} tensors."
            raise ModelError(cause, "The file is probably damaged. Export it again.").at(self.name, self.op)
        return length if isinstance(length, int) else len(length)

    def output_count(self) -> int | None:
        """None if the op is not TensorFlow's own."""
        definition = op_def(self.op)
        return None if definition is None else sum(map(self.count, definition.outputs))


def _with_nones(shape: Sequence[int]) -> tuple[int | None, ...]:
    return tuple(None if size < 0 else size for size in shape)
