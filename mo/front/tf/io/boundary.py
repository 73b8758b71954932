"""Which tensors of the source graph are the model's inputs and outputs."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mo.errors import OptionError
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.input_ops import INPUT_OPS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import upstream
from mo.front.tf.io.naming import Place, locate
from mo.ir.types import DType, Shape, TensorType
from mo.options import InputSpec, Options
from mo.options.spelling import input_text, shell_line


class Input(NamedTuple):
    """A tensor that is fed: by the caller, or by a constant if it is frozen."""

    ref: TensorRef
    names: tuple[str, ...]
    spec: InputSpec
    listed: bool = False  # by the user or the signature, so it stays even if nothing reads it
    other_values: tuple[InputSpec, ...] = ()  # further freezings of the same tensor, which must agree
    pixels: TensorType | None = None  # what it takes in place of image files
    unbatched: bool = False  # known to have no batch axis, as one image or a sparse feature's indices

    @property
    def name(self) -> str:
        """What --input calls it."""
        return self.spec.name or self.names[0]

    @property
    def frozen(self) -> bool:
        return self.spec.value is not None


class Output(NamedTuple):
    ref: TensorRef
    names: tuple[str, ...]


def input_flag(inputs: Sequence[Input], advised: Mapping[TensorRef, str]) -> str:
    """--input with the `advised` items and the user's others, so that it can replace the flag that was given."""
    items = [
        advised.get(entry.ref) or input_text(entry.spec._replace(name=entry.name))
        for entry in inputs
        if entry.ref in advised or entry.spec.name or any(part is not None for part in entry.spec[1:])
    ]
    return shell_line(["--input", ",".join(items)])


def is_source(graph: SourceGraph, ref: TensorRef) -> bool:
    """Whether the tensor comes from outside the graph."""
    node = graph.nodes.get(ref.node)
    return node is not None and node.op in INPUT_OPS and 0 <= ref.port < (node.output_count() or 0)


class FeedPoints:
    """The tensors at which a walk stops: the cuts, and whatever comes from outside the graph."""

    def __init__(self, graph: SourceGraph, cuts: Collection[TensorRef]) -> None:
        self.graph, self.cuts = graph, cuts

    def __contains__(self, ref: object) -> bool:
        return ref in self.cuts or (isinstance(ref, TensorRef) and is_source(self.graph, ref))


class WithoutAsserts:
    """The nodes to which control edges are followed when checks do not count."""

    def __init__(self, graph: SourceGraph) -> None:
        self.graph = graph

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self.graph.nodes and self.graph.nodes[name].op != "Assert"


def needed_tensors(graph: SourceGraph, outputs: Iterable[TensorRef], stops: Container[TensorRef]) -> set[TensorRef]:
    """The outputs, and what they and the side effects before them read, except for Asserts."""
    nodes = graph.ordered(outputs, stops, controlling=WithoutAsserts(graph))
    return {*outputs, *(ref for node in nodes for ref in node.inputs)}


def _distinct(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def named_outputs(model: SourceModel, names: Sequence[str]) -> list[Output]:
    """Two keys for one tensor are two outputs. Two spellings of one name are one."""
    outputs: dict[tuple[TensorRef, str | None], tuple[str, ...]] = {}
    for name in names:
        place = locate(model, name, "--output")
        whole = place.output is None and place.input is None
        refs = [TensorRef(place.node.name, i) for i in range(place.node.output_count() or 1)] if whole else [place.ref]
        for ref in refs:
            spellings = [place.key or model.graph.tensor_name(ref), *([name] if ref == place.ref else [])]
            spellings += _own_name(model, ref) if all(ref != known for known, _ in outputs) else ()
            outputs[ref, place.key] = _distinct(*outputs.get((ref, place.key), ()), *spellings)
    return [Output(ref, names) for (ref, _), names in outputs.items()]


def chosen_inputs(model: SourceModel, options: Options, outputs: Sequence[Output]) -> list[Input]:
    """What the user lists or freezes, and then the rest of the signature. A cut edge gets a node of its own."""
    listed = _listed_inputs(model, options)
    keyed = [ref for ref in dict.fromkeys(model.inputs.values()) if ref not in listed]
    if listed or options.outputs:
        keyed = _not_cut_off(model, keyed, listed, outputs)
    rest = (Input(ref, _keys(model, ref), InputSpec(""), listed=ref not in model.optional_inputs) for ref in keyed)
    return [*listed.values(), *rest]


def _keys(model: SourceModel, ref: TensorRef) -> tuple[str, ...]:
    return _distinct(*(key for key, known in model.inputs.items() if known == ref), *_own_name(model, ref))


def _own_name(model: SourceModel, ref: TensorRef) -> tuple[str, ...]:
    """TensorFlow Lite's applications know a port by its tensor's name as well as by its key."""
    return (model.graph.tensor_name(ref),) if model.graph.library.bare_names else ()


def _listed_inputs(model: SourceModel, options: Options) -> dict[TensorRef, Input]:
    inputs: dict[TensorRef, Input] = {}
    edges: dict[tuple[str, int], TensorRef] = {}
    flags = [("--input", options.inputs), ("--freeze_placeholder_with_value", options.frozen)]
    for flag, spec in ((flag, spec) for flag, specs in flags for spec in specs):
        place = locate(model, spec.name, flag)
        if options.legacy_frontend and flag == "--input":
            _refuse_legacy_cut(place, spec.name)
        if place.input is None:
            ref, keys, own = place.ref, _keys(model, place.ref), model.graph.tensor_name(place.ref)
            names = _distinct(place.key, spec.name, *keys) if place.key else _distinct(*keys, own, spec.name)
        else:
            edge = place.node.name, place.input
            ref = edges[edge] = edges.get(edge) or _tap(model.graph, place, place.input)
            names = (spec.name,)
        entry = Input(ref, names, spec, listed=True)
        inputs[ref] = _merged(inputs[ref], entry) if ref in inputs else entry
    return inputs


def _refuse_legacy_cut(place: Place, name: str) -> None:
    """Intel's old frontend cut a bare inner node at its input, where the new one and we cut at its output."""
    node = place.node
    bare = place.input is None and place.output is None and place.key is None
    if bare and node.inputs and node.op not in (*INPUT_OPS, "PlaceholderWithDefault"):
        raise OptionError(
            f"With --use_legacy_frontend, --input {name!r} meant the node's input. Without it, it means its output.",
            f"Write {f'0:{name}'!r} for the input, or {f'{name}:0'!r} for the output.",
        )


def _tap(graph: SourceGraph, place: Place, port: int) -> TensorRef:
    """A tensor that only this port reads."""
    tap = graph.add(SourceNode(graph.unused_name(f"{port}:{place.node.name}"), "Identity", [place.ref]))
    place.node.inputs[port] = TensorRef(tap.name)
    return TensorRef(tap.name)


def _merged(first: Input, second: Input) -> Input:
    if first.frozen and second.frozen:
        return first._replace(other_values=(*first.other_values, second.spec))
    if second.frozen:
        return first._replace(spec=first.spec._replace(value=second.spec.value))
    if not first.frozen and first.names[0] != second.names[0] and first.spec[1:] == second.spec[1:]:
        return first._replace(names=_distinct(*first.names, *second.names))  # two keys for one tensor
    raise OptionError(f"--input names {first.names[0]!r} twice.")


def _not_cut_off(
    model: SourceModel, keyed: list[TensorRef], cuts: Collection[TensorRef], outputs: Sequence[Output]
) -> list[TensorRef]:
    """Of the signature's inputs, those that the outputs still need, and those that it never read."""
    if not keyed:
        return []
    graph = model.graph
    # One that is computed from what the user feeds is an inner tensor again.
    keyed = [ref for ref in keyed if upstream(graph, [ref], lambda x: is_source(graph, x)).isdisjoint(cuts)]
    needed = upstream(graph, [output.ref for output in outputs], {*cuts, *keyed}.__contains__)
    once_needed = upstream(graph, model.outputs.values())
    return [ref for ref in keyed if ref in needed or ref not in once_needed]


def implied_inputs(graph: SourceGraph, needed: Collection[TensorRef], chosen: Sequence[Input]) -> list[Input]:
    """The placeholders, iterators and queues that are needed and that nobody listed, in the graph's order."""
    refs = {ref for ref in needed if is_source(graph, ref)} - {entry.ref for entry in chosen}
    names = {ref.node for ref in refs}
    positions = {name: position for position, name in enumerate(graph.nodes) if name in names}
    ordered = sorted(refs, key=lambda x: (positions[x.node], x.port))
    return [Input(ref, (graph.tensor_name(ref),), InputSpec("")) for ref in ordered]


def with_unnamed(inputs: Sequence[Input], part: str, values: Sequence[Shape | DType | None]) -> list[Input]:
    """Pair the shapes or types that were given without names with the inputs that are not frozen."""
    unfrozen = [entry for entry in inputs if not entry.frozen]
    if values and len(values) != len(unfrozen):
        names = ", ".join(repr(entry.names[0]) for entry in unfrozen) or "none"
        flag, noun = ("--input_shape", "shape") if part == "shape" else ("--input", "type")
        raise OptionError(
            f"{flag} gives {len(values)} {noun}{'s' * (len(values) != 1)}, but the model's inputs are: {names}.",
            f"Give one {noun} for each, or say which is meant with --input.",
        )
    given: dict[TensorRef, Any] = dict(zip((entry.ref for entry in unfrozen), values, strict=False))
    return [x._replace(spec=x.spec._replace(**{part: given[x.ref]})) if x.ref in given else x for x in inputs]
