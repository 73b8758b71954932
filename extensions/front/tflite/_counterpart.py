"""For ops that hand their inputs, as they are, to a counterpart in TensorFlow."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mo.errors import ModelError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.proto.op_defs import op_def
from mo.front.tf.translate.handles import Composite
from mo.ir.value import Value

from ._operator import output_tensors

ANY_TENSOR = (Value, Composite)


def handed_to(op: str, node: SourceNode, inputs: Sequence[Any]) -> Any:
    """The results of TensorFlow's `op`, whose definition says how many inputs the node must have."""
    definition = op_def(op)
    assert definition
    if len(inputs) != len(definition.inputs) or any(x is None for x in inputs):
        given = sum(x is not None for x in inputs)
        raise ModelError(f"the node is malformed: the op cannot have {given} inputs.")
    return node.scope.apply(op, *inputs)


def output_type(node: SourceNode, port: int = 0) -> int:
    """TensorFlow's number for the element type of an output."""
    if (dtype := output_tensors(node)[port].dtype) is None:
        raise ModelError(f"its output {port} must be a tensor.")
    return tf_dtype_number(dtype)
