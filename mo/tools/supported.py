"""Which TensorFlow and TensorFlow Lite ops can be converted."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mo import plugins
from mo.front.tf.graph.graph import CALL_OPS
from mo.front.tf.graph.input_ops import INPUT_OPS, PARSERS
from mo.front.tflite.operators import PREFIX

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
    """Each TensorFlow op's name, in order, with its limits."""
    return {op: limits for op, limits in _all_ops(extensions).items() if not op.startswith(PREFIX)}


def supported_lite_ops(extensions: Iterable[Any] = ()) -> dict[str, str]:
    """The same for TensorFlow Lite."""
    return {op: limits for op, limits in _all_ops(extensions).items() if op.startswith(PREFIX)}


def _all_ops(extensions: Iterable[Any]) -> dict[str, str]:
    registry = plugins.load_plugins(extensions).registry
    limits = {op: " ".join(dict.fromkeys(x.limits for x in found if x.limits)) for op, found in registry.by_op.items()}
    return dict(sorted((STRUCTURAL | limits).items()))
