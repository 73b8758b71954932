"""Finds the heads of a YOLO v3 model, which are what its config's entry points read."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mo.errors import OptionError, suggestion
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.io.boundary import Output

_WAY_OUT = 'In a config of your own, let "entry_points" name the node that reads each head\'s last convolution.'


def yolo_heads(
    graph: SourceGraph, entry_points: Sequence[str], given: Sequence[str], warn: Callable[[str], None]
) -> list[Output]:
    """`given` is --output, which Intel's configs overrode."""
    if given:
        warn("--output has no effect: the outputs are at the config's entry points.")
    heads: dict[TensorRef, str] = {}
    for name in entry_points:
        node = graph.find(name)
        if node is None:
            way_out = f"{suggestion(name, graph.nodes)} {_WAY_OUT}".lstrip()
            raise OptionError(f"The config's entry point {name!r} is not in the model.", way_out)
        if not node.inputs:
            raise OptionError(f"The config's entry point {name!r} is a {node.op}, which has no inputs.", _WAY_OUT)
        if (other := heads.setdefault(node.inputs[0], name)) != name:
            raise OptionError(f"The config's entry points {other!r} and {name!r} read the same tensor.", _WAY_OUT)
        if node.op == "BiasAdd":
            warn(
                f"The entry point {name!r} is a BiasAdd. RegionYolo takes an entry point's input, so the bias is "
                "left out, as it was by Intel's converter. To keep it, name the node after it."
            )
    return [Output(ref, (graph.tensor_name(ref),)) for ref in heads]
