"""StableHLO's MatMul and convolution. Their dimension numbers get the field numbers of XLA's messages."""

from __future__ import annotations

import numpy as np

from mo.errors import UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.ir.types import i64
from mo.ir.value import Value

from .bytecode import Operation
from .interpreter import Interpreter, translator


@translator("dot_general")
def _dot(it: Interpreter, op: Operation, x: Value, y: Value) -> Value:
    numbers, dtype = op.attrs["dot_dimension_numbers"], tf_dtype_number(op.results[0].dtype)
    fields = [numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions]
    fields += [numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions]
    return it.apply("XlaDotV2", x, y, dimension_numbers=dict(enumerate(fields, 1)), preferred_element_type=dtype)


@translator("convolution", "dynamic_conv")
def _convolution(it: Interpreter, op: Operation, x: Value, filters: Value, padding: Value | None = None) -> Value:
    b, numbers = it.b, op.attrs["dimension_numbers"]
    if any(op.attrs.get("window_reversal", ())):
        raise UnsupportedError("window_reversal is not supported.")
    fields = {
        3: [numbers.kernel_input_feature_dimension],
        4: [numbers.kernel_output_feature_dimension],
        6: numbers.kernel_spatial_dimensions,
        7: [numbers.input_batch_dimension],
        8: [numbers.input_feature_dimension],
        9: [numbers.output_batch_dimension],
        10: [numbers.output_feature_dimension],
        11: numbers.input_spatial_dimensions,
        12: numbers.output_spatial_dimensions,
    }
    padding = padding or b.const(op.attrs.get("padding", np.zeros((x.rank - 2, 2))), i64)
    strides, *dilations = (
        b.ints(op.attrs.get(name, ())) for name in ("window_strides", "lhs_dilation", "rhs_dilation")
    )
    return it.apply(
        "XlaConvV2",
        *(x, filters, strides, padding, *dilations, b.const(op.attrs["feature_group_count"])),
        dimension_numbers=fields,
        batch_group_count=op.attrs["batch_group_count"],
        preferred_element_type=tf_dtype_number(op.results[0].dtype),
    )
