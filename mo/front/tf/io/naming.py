"""What a name in --input or --output means."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from mo.errors import OptionError, suggestion
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef


class Place(NamedTuple):
    """A node, one of its outputs, or the edge into one of its inputs."""

    node: SourceNode
    output: int | None = None
    input: int | None = None
    key: str | None = None  # if the name is one of the signature's

    @property
    def ref(self) -> TensorRef:
        return TensorRef(self.node.name, self.output or 0) if self.input is None else self.node.inputs[self.input]


def locate(model: SourceModel, name: str, flag: str) -> Place:
    """The signature's keys for that side of the model come first, then the graph's names, then the other keys."""
    near, far = (model.outputs, model.inputs) if flag == "--output" else (model.inputs, model.outputs)
    place = _by_key(model, near, name) or _in_graph(model, name, flag) or _by_key(model, far, name)
    if place is None:
        bare = TensorRef.parse(name).node
        bare = name.partition(":")[2] if name.partition(":")[0].isdigit() and bare == name else bare
        way_out = suggestion(bare, [*near, *far, *model.graph.nodes])
        if near and not way_out:
            way_out = f"The signature has {', '.join(map(repr, near))}."
        raise OptionError(f"{flag} names {name!r}, which is not in the model.", way_out)
    return place


def _by_key(model: SourceModel, keys: Mapping[str, TensorRef], name: str) -> Place | None:
    key = name if name in keys else name.removesuffix(":0")
    return Place(model.graph.producer(keys[key].node), keys[key].port, key=key) if key in keys else None


def _in_graph(model: SourceModel, name: str, flag: str) -> Place | None:
    if node := model.graph.find(name):
        if node.output_count() == 0:
            raise OptionError(f"{flag} names {name!r}, a {node.op} that has no outputs.")
        return Place(node)
    ref = TensorRef.parse(name)
    head, _, tail = name.partition(":")
    edge = TensorRef.parse(f"{tail}:{head}")
    producer, consumer = model.graph.find(ref.node), model.graph.find(tail) if edge.node == tail else None
    if producer and consumer and (producer is not consumer):
        raise OptionError(f"{flag} names {name!r}, which may be an output of {ref.node!r} or an input of {tail!r}.")
    if producer:
        _check_port(flag, name, ref.port, producer.output_count(), "output")
        return Place(producer, ref.port)
    if consumer:
        _check_port(flag, name, edge.port, len(consumer.inputs), "input")
        return Place(consumer, input=edge.port)
    return None


def _check_port(flag: str, name: str, port: int, count: int | None, kind: str) -> None:
    if count is not None and port >= count:
        raise OptionError(f"{flag} names {name!r}, but that node has {count} {kind}{'s' * (count != 1)}.")
