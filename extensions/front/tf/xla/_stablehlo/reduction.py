"""StableHLO's operations that apply a function of scalars: reductions, scatters and sorts."""

from __future__ import annotations

import numpy as np

from mo.errors import UnsupportedError
from mo.ir.types import i64
from mo.ir.value import Value

from .._computations import InlineFunction
from .bytecode import Operation, Region
from .elementwise import tensorflow_op
from .interpreter import Interpreter, translator


def _function(it: Interpreter, region: Region) -> InlineFunction:
    is_one_op = (
        len(region.operations) == 1
        and region.operations[0].results == region.results
        and set(region.operations[0].operands) == set(region.arguments)
    )
    name = tensorflow_op(region.operations[0]) if is_one_op else None
    return InlineFunction(lambda body, arguments: it.run(region, arguments, body), name)


def _check_types(op: Operation) -> None:
    if any(x.element != y.element for x, y in zip(op.operands, op.results, strict=False)):
        raise UnsupportedError("a result of a wider type than the input is not supported.")


@translator("reduce")
def _reduce(it: Interpreter, op: Operation, *operands: Value) -> Value | list[Value]:
    _check_types(op)
    reducer = _function(it, op.regions[0])
    return it.apply("XlaVariadicReduceV2", *operands, reducer=reducer, dimensions_to_reduce=op.attrs["dimensions"])


@translator("reduce_window", "@stablehlo.dynamic_reduce_window")
def _reduce_window(it: Interpreter, op: Operation, x: Value, initial: Value, *geometry: Value) -> Value:
    _check_types(op)
    if len(op.results) != 1:
        raise UnsupportedError("several inputs are not supported.")
    if not geometry:
        names = "window_dimensions", "window_strides", "base_dilations", "window_dilations"
        padding = it.b.const(op.attrs.get("padding", np.zeros((x.rank, 2))), i64)
        geometry = (*(it.b.ints(op.attrs.get(name, ())) for name in names), padding)
    region = op.regions[0] if op.regions else it.functions[op.attrs["called_computations"][0]]
    return it.apply("XlaReduceWindow", x, initial, *geometry, computation=_function(it, region))


@translator("scatter")
def _scatter(it: Interpreter, op: Operation, *operands: Value) -> Value:
    _check_types(op)
    if len(op.results) != 1:
        raise UnsupportedError("several inputs are not supported.")
    numbers, combine = op.attrs["scatter_dimension_numbers"], _function(it, op.regions[0])
    fields = [numbers.update_window_dims, numbers.inserted_window_dims, numbers.scattered_dims_to_operand_dims]
    fields += [[numbers.index_vector_dim], numbers.input_batching_dims, numbers.scatter_indices_batching_dims]
    return it.apply("XlaScatter", *operands, dimension_numbers=dict(enumerate(fields, 1)), update_computation=combine)


@translator("sort")
def _sort(it: Interpreter, op: Operation, *operands: Value) -> Value | list[Value]:
    axis = it.b.const(op.attrs.get("dimension", -1))
    return it.apply("XlaVariadicSort", *operands, axis, comparator=_function(it, op.regions[0]))


@translator("@mhlo.topk", "@stablehlo.dynamic_top_k")
def _top_k(it: Interpreter, op: Operation, x: Value, k: Value | None = None) -> list[Value]:
    attrs = op.attrs.get("mhlo.attributes", {})
    if not attrs.get("largest", True):
        raise UnsupportedError("largest=false is not supported.")
    return it.apply("TopKV2", x, k or it.b.const(attrs["k"]))
