"""Refuses sizes that no real model has, before they take all the memory or reach the IR."""

from __future__ import annotations

from mo.errors import ModelError, ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.proto.op_defs import op_def
from mo.ir.dims import low
from mo.ir.types import Shape, shape_text

MAX_ELEMENTS = 2**63 - 1  # TensorFlow and OpenVINO both count them in int64
# The attributes from which an extractor computes a constant of that size, or of its square.
MAX_ATTRIBUTES = {"AudioSpectrogram": {"window_size": 1 << 20}, "Mfcc": {"filterbank_channel_count": 1 << 11}}


def check_attributes(node: SourceNode) -> None:
    definition = op_def(node.op)
    for argument in definition.outputs if definition else ():
        if "*" in argument:
            node.count(argument, 0)  # raises if there are too many
    for name, limit in MAX_ATTRIBUTES.get(node.op, {}).items():
        if (size := node.integer(name)) > limit:
            raise ModelError(
                f"{name} is {size:,}, which exceeds the limit of {limit:,}.",
                "Cut the model after this node with --input.",
            )


def check_shape(shape: Shape) -> None:
    elements: float = 1
    for dimension in shape:
        elements *= max(dimension if isinstance(dimension, int) else low(dimension), 1)
    if elements > MAX_ELEMENTS:
        raise ShapeError(
            f"a tensor of shape {shape_text(shape)} has more elements than int64 can count.",
            "Check the input shapes. If they are right, the file is damaged.",
        )
