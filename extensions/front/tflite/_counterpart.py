"""For ops that hand their inputs, as they are, to a counterpart in TensorFlow."""

from __future__ import annotations

from mo.errors import ModelError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.handles import Composite
from mo.ir.value import Value

from ._operator import output_tensors

ANY_TENSOR = (Value, Composite)


def output_type(node: SourceNode, port: int = 0) -> int:
    """TensorFlow's number for the element type of an output."""
    if (dtype := output_tensors(node)[port].dtype) is None:
        raise ModelError(f"its output {port} must be a tensor.")
    return tf_dtype_number(dtype)
