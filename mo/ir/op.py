"""The base of every operation."""

from __future__ import annotations

import enum
import inspect
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeAlias, dataclass_transform

import numpy as np

from mo.errors import ConversionError
from mo.ir.tensor import Computed, Tensor
from mo.ir.types import Permutation, TensorType, static
from mo.ir.value import Value

if TYPE_CHECKING:
    from mo.ir.graph import Graph

ALL_PORTS = range(1 << 30)
_ONLY_VALUES = frozenset([Value])
Origins: TypeAlias = "tuple[str | Origins, ...]"  # private


class _Arity(enum.Enum):
    """How many operands a port takes."""

    ONE = enum.auto()
    OPTIONAL = enum.auto()
    VARIADIC = enum.auto()


_PORT_ANNOTATIONS = {
    "Value": _Arity.ONE,
    "Value | None": _Arity.OPTIONAL,
    "None | Value": _Arity.OPTIONAL,
    "Optional[Value]": _Arity.OPTIONAL,
    "tuple[Value, ...]": _Arity.VARIADIC,
}


class Permuter(Protocol):
    """Helps an op to work on data whose Transpose is deferred: axis `i` of its data is stored at `order[i]`."""

    order: Permutation

    def data(self, value: Value) -> Value:
        """`value` in the stored order. One of lower rank is first padded with leading ones."""

    def axes(self, value: Value) -> Value:
        """Axis numbers, as those of the stored data."""

    def per_axis(self, value: Value) -> Value:
        """A vector with an entry for each axis, in the stored order."""

    def ints(self, numbers: Sequence[int]) -> Value:
        """A constant vector."""


class _FieldSignature:
    """Makes `inspect.signature` and `help` show an op's fields. It is computed on demand, to keep start-up short."""

    def __get__(self, op: Op | None, cls: type[Op]) -> inspect.Signature:
        parameters: list[inspect.Parameter] = []
        kind: Any = inspect.Parameter.POSITIONAL_OR_KEYWORD
        empty = inspect.Parameter.empty
        for field, annotation in cls.fields.items():
            if field in cls.ports:
                default: Any = None if cls._arities[field] is _Arity.OPTIONAL else empty
            else:
                default = getattr(cls, field, empty)
            if default is empty and parameters and parameters[-1].default is not empty:
                kind = inspect.Parameter.KEYWORD_ONLY  # the only way for a Signature to hold this order
            parameters.append(inspect.Parameter(field, kind, default=default, annotation=annotation))
        return inspect.Signature(parameters)


@dataclass_transform(eq_default=False)
class Op:
    """An operation of OpenVINO's opset. A subclass declares its operands as annotated fields, like a dataclass.

    Fields of type `Value` are the input ports, in order; the last may be `tuple[Value, ...]`, and trailing ones may be
    `Value | None`. The other fields are the attributes, under their names in the opset.

    A text for `opset`, such as "extension", makes it a custom layer, which the application gives to OpenVINO.
    """

    opset: ClassVar[Any]  # a number, or the text of a custom layer
    type_name: ClassVar[str]
    fields: ClassVar[dict[str, str]] = {}  # name -> annotation
    ports: ClassVar[tuple[str, ...]] = ()
    attribute_names: ClassVar[tuple[str, ...]] = ()
    _arities: ClassVar[dict[str, _Arity]] = {}  # by port
    _required_attributes: ClassVar[tuple[str, ...]] = ()
    _plain_ports: ClassVar[int | None] = None  # how many ports there are, if their Values alone can make the op
    __signature__ = _FieldSignature()

    pure: ClassVar[bool] = True  # the same inputs give the same outputs, so it may be folded or merged
    pinned: ClassVar[bool] = False  # it stays even without consumers
    symbolic_ports: ClassVar[Container[int]] = ()  # where `evaluate` also works on arrays of dimensions
    layout_ports: ClassVar[Container[int]] = ()  # where `permuted` can take data in another order of axes
    exact_ports: ClassVar[Container[int]] = ()  # where rounding a float to FP16 could change the result discontinuously

    inputs: list[Value]
    outputs: tuple[Value, ...] = ()
    graph: Graph
    origin: str = ""  # the source node that it came from
    fused_origins: Origins = ()  # private: see mo/middle/provenance.py

    def __init_subclass__(cls, opset: int | str | None = None, name: str | None = None) -> None:
        # By hand, because @dataclass would add a millisecond per op to every start.
        if opset is not None:
            cls.opset = opset
        cls.type_name = name or cls.__name__
        own = {field: _annotation_text(kind) for field, kind in inspect.get_annotations(cls).items()}
        cls.fields = cls.fields | {field: kind for field, kind in own.items() if not kind.startswith("ClassVar")}
        cls._arities = _port_arities(cls.__name__, cls.fields)
        cls.ports = tuple(cls._arities)
        cls.attribute_names = tuple(field for field in cls.fields if field not in cls.ports)
        cls._required_attributes = tuple(field for field in cls.attribute_names if not hasattr(cls, field))
        is_plain = not cls._required_attributes and tuple(cls.fields)[: len(cls.ports)] == cls.ports
        cls._plain_ports = len(cls.ports) if is_plain else None
        setattr(cls, "__match_args__", tuple(cls.fields))  # noqa: B010 (type checkers forbid the assignment)
        for position, field in enumerate(cls.ports):
            setattr(cls, field, _port(position, cls._arities[field]))
        if isinstance(getattr(cls, "opset", None), str):
            from mo.ir.custom_layers import guard  # only an extension needs it

            guard(cls)

    def __init__(self, *args: Any, **keywords: Any) -> None:
        if len(args) == self._plain_ports and not keywords and _ONLY_VALUES.issuperset(map(type, args)):
            self.inputs = list(args)  # most ops, with nothing to check
            return
        given = dict(zip(self.fields, args, strict=False), **keywords)
        if len(given) != len(args) + len(keywords):
            repeated = [field for field in list(self.fields)[: len(args)] if field in keywords]
            raise self._misuse(f"got {repeated[0]!r} twice" if repeated else f"got {len(args)} positional arguments")
        self._check_fields(given)
        inputs: list[Value] = []
        for position, (port, arity) in enumerate(self._arities.items()):
            operand = given.pop(port, None)
            if operand is None and arity is _Arity.OPTIONAL:
                continue
            if len(inputs) < position:
                raise self._misuse(f"got {port!r} without the input before it, {self.ports[len(inputs)]!r}")
            if isinstance(operand, Value):
                inputs.append(operand)
            else:
                inputs += self._variadic_operands(port, operand)
        self.__dict__.update(given, inputs=inputs)

    @classmethod
    def _check_fields(cls, given: Mapping[str, Any]) -> None:
        if not given.keys() <= cls.fields.keys():
            raise cls._misuse(f"has no field {min(given.keys() - cls.fields.keys())!r}")
        for name in cls._required_attributes:
            if name not in given:
                raise cls._misuse(f"needs the attribute {name!r}")

    @classmethod
    def _variadic_operands(cls, port: str, operand: Any) -> list[Value]:
        """The Values of a port that was not given a single one."""
        is_variadic = cls._arities[port] is _Arity.VARIADIC
        operands = list(operand) if is_variadic and isinstance(operand, Iterable) else [operand]
        for value in operands:
            if not isinstance(value, Value):
                found = "None" if value is None else f"{type(value).__name__} (b.const makes a Value of a constant)"
                raise cls._misuse(f"needs a Value for the input {port!r}, but got {found}")
        return operands

    @classmethod
    def _misuse(cls, problem: str) -> TypeError:
        return TypeError(f"{cls.__name__}({', '.join(cls.fields)}) {problem}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.origin!r}>"

    @classmethod
    def update_node_stat(cls, node: Any, attrs: Mapping[str, Any] | None = None) -> None:
        """Declare, from an extractor, that a source node is this op with these attributes and the node's inputs."""
        set_attr = getattr(type(node), "__setitem__", setattr)
        for key, value in {"ir_op": cls, **(attrs or {})}.items():
            set_attr(node, key, value)

    @classmethod
    def from_attrs(cls, inputs: Sequence[Value], attrs: Mapping[str, Any]) -> Op:
        """The op that `update_node_stat` declared. Entries of `attrs` that are not its attributes are ignored."""
        attributes = {name: attrs[name] for name in cls.attribute_names if name in attrs}
        cls._check_fields(attributes)
        op = cls.__new__(cls)
        op.__dict__.update(attributes, inputs=list(inputs))
        return op

    @property
    def output(self) -> Value:
        return self.outputs[0]

    def attributes(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.attribute_names}

    def version(self) -> int | str:
        """The oldest opset that gives this op, with these attributes, its meaning; or a custom layer's text."""
        if not hasattr(self, "opset"):
            way_out = f'For a custom layer, declare it as class {type(self).__name__}(Op, opset="extension").'
            raise ConversionError(f"the op {self.type_name} has no opset.", way_out).at(self.origin)
        return self.opset

    def bodies(self) -> Sequence[Graph]:
        return ()

    def replace(self, **changes: Any) -> Self:
        """A copy, not yet in a graph, with some fields changed."""
        return type(self)(**{field: getattr(self, field) for field in self.fields} | changes)

    def with_inputs(self, inputs: Sequence[Value]) -> Self:
        copy = self.replace()
        copy.inputs = list(inputs)
        return copy

    def infer(self) -> TensorType | list[TensorType]:
        """The types of the outputs. Raises ShapeError if the inputs do not fit."""
        raise NotImplementedError("define infer(self), which returns the types of the outputs")

    def evaluate(self, *arrays: Any) -> Any:
        """The outputs for these inputs, as an array or a list of them. An op that does not say is never folded."""
        raise NotImplementedError

    def evaluate_symbolic(self, *arrays: Any) -> Any:
        """`evaluate`, where the `symbolic_ports` hold dimensions. None means that nothing can be said."""
        return self.evaluate(*arrays)

    def known_outputs(self) -> list[np.ndarray] | None:
        """Outputs that follow from the types of the inputs alone."""
        return None

    def deferred(self, *tensors: Tensor) -> list[Tensor] | None:
        """`evaluate` for large constants, to be done when they are written. None keeps the op in the graph."""
        if len(self.outputs) > 1:
            return None
        return [Computed(self.evaluate, self.output.dtype, static(self.output.shape), tensors)]

    def permuted(self, p: Permuter) -> Op | None:
        """The op that does the same to the stored data, or None if there is none worth having."""
        return self.with_inputs([p.data(x) if i in self.layout_ports else x for i, x in enumerate(self.inputs)])

    def permuted_order(self, order: Permutation) -> Permutation:
        """The Transpose that is deferred on the outputs of `permuted`."""
        return order

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        """If the operand is a matrix of weights, the axes that tell its output channels apart."""
        return None


def _annotation_text(annotation: Any) -> str:
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return text.replace(f"{Value.__module__}.", "")


def _port_arities(op: str, fields: Mapping[str, str]) -> dict[str, _Arity]:
    """The fields that are input ports. Their order must let an operand's position tell its port."""
    arities: dict[str, _Arity] = {}
    last = _Arity.ONE
    for field, annotation in fields.items():
        arity = _PORT_ANNOTATIONS.get(annotation)
        if arity is None:
            if "Value" in annotation and re.search(r"\bValue\b", annotation):
                raise TypeError(f"{op}.{field} must be Value, Value | None or tuple[Value, ...], not {annotation}")
        elif last is _Arity.VARIADIC or (last is _Arity.OPTIONAL and arity is not _Arity.OPTIONAL):
            raise TypeError(f"{op}.{field} cannot follow an input that is {last.name.lower()}")
        else:
            arities[field] = last = arity
    return arities


def _port(position: int, arity: _Arity) -> property:
    if arity is _Arity.VARIADIC:
        return property(lambda op: tuple(op.inputs[position:]))
    if arity is _Arity.OPTIONAL:
        return property(lambda op: op.inputs[position] if position < len(op.inputs) else None)
    return property(lambda op: op.inputs[position])


def order_without(order: Permutation, axes: Container[int]) -> Permutation:
    """The deferred permutation that is left of `order` once `axes` are removed from the data."""
    kept = [stored for axis, stored in enumerate(order) if axis not in axes]
    return tuple(sorted(kept).index(stored) for stored in kept)
