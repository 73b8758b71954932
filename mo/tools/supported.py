"""Which TensorFlow ops can be converted."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mo import plugins
from mo.front.tf.graph.graph import CALL_OPS
from mo.front.tf.graph.input_ops import INPUT_OPS, PARSERS

# These define the graph's structure, and need no extractor.
STRUCTURAL = {
    **dict.fromkeys(CALL_OPS, ""),
    **dict.fromkeys(INPUT_OPS, "Its outputs become inputs."),
    **dict.fromkeys(PARSERS, "Its features become inputs. It must parse an input, outside loops and branches."),
    "DecodeWav": "The input that it decodes takes the samples instead. It must be outside loops and branches.",
    "Assert": "Dropped, with the nodes that only it needs.",
    "NoOp": "",
}


def supported_ops(extensions: Iterable[Any] = ()) -> dict[str, str]:
    """Each op's name, in order, with its limits."""
    registry = plugins.load_plugins(extensions).registry
    limits = {op: " ".join(dict.fromkeys(x.limits for x in found if x.limits)) for op, found in registry.by_op.items()}
    return dict(sorted((STRUCTURAL | limits).items()))
