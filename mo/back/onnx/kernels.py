"""The element types that ONNX Runtime computes each op in. It refuses others, though ONNX allows them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import DType, boolean, f16, f32, f64, i8, i32, i64, is_float, string, u8, u32, u64


class Kernel(NamedTuple):
    types: tuple[DType, ...]  # narrowest first
    data: slice = slice(None)  # the inputs that have the type
    typed_outputs: bool = True  # whether the outputs have it too
    signless: bool = False  # whether an unsigned integer gives the same bits as a signed one


# ONNX Runtime casts float16 by itself where it must, and other runtimes are fast in it.
_SINGLE = f16, f32
_FLOATS = *_SINGLE, f64
_NUMBERS = i32, i64, *_FLOATS
_FIRST = slice(1)

KERNELS = {
    op_type: kernel
    for names, kernel in {
        "Acos Acosh Asin Asinh Atan Atanh Cosh Sinh Tan Erf Elu Softplus Gelu HardSigmoid HardSwish LeakyRelu PRelu "
        "Conv ConvTranspose AveragePool GlobalAveragePool MaxPool LRN InstanceNormalization "
        "LSTM GRU RNN": Kernel(_SINGLE),
        "Ceil Floor Round Cos Sin Exp Log Sqrt Reciprocal Relu Sigmoid Tanh Softmax LogSoftmax Gemm "
        "LayerNormalization RMSNormalization": Kernel(_FLOATS),
        "IsNaN IsInf": Kernel((f32, f64), typed_outputs=False),
        "DFT": Kernel((f32, f64), _FIRST),
        "Add Sub Mul Neg MatMul": Kernel(_NUMBERS, signless=True),
        "Abs Sign Div Mod Max Min Clip": Kernel((*_NUMBERS, u64)),
        "BitShift": Kernel((u8, u32, u64)),
        "Pow Range": Kernel(_NUMBERS),
        "Equal": Kernel((boolean, *_NUMBERS, string), typed_outputs=False, signless=True),
        "Less LessOrEqual Greater GreaterOrEqual": Kernel((*_NUMBERS, u64), typed_outputs=False),
        "Where": Kernel((u8, *_NUMBERS, string), slice(1, None), signless=True),
        "ReduceSum ReduceProd CumSum": Kernel(_NUMBERS, _FIRST, signless=True),
        "ReduceMean ReduceMax ReduceMin TopK": Kernel(_NUMBERS, _FIRST),
        "ArgMax ArgMin": Kernel(_NUMBERS, typed_outputs=False),
        "NonZero": Kernel((boolean,), typed_outputs=False),
        "Pad": Kernel((boolean, i8, u8, u32, *_NUMBERS, u64), slice(0, None, 2)),
        "Resize": Kernel((i8, u8, *_SINGLE), _FIRST),
        "DepthToSpace SpaceToDepth": Kernel(_FLOATS),
        "Unique": Kernel((i8, i64, f32, f64, string), signless=True),
    }.items()
    for op_type in names.split()
}


def exact_type(kernel: Kernel, dtype: DType) -> DType | None:
    """The kernel's first type that holds every value of `dtype`."""
    if dtype in kernel.types:
        return dtype
    if dtype == u64:
        return i64 if kernel.signless and i64 in kernel.types else None
    if is_float(dtype):
        return f32 if dtype.itemsize < f32.itemsize else None
    holds = (x for x in kernel.types if x not in (string, f16) and np.can_cast(dtype, x))
    return next((x for x in holds if not is_float(x) or x.itemsize > dtype.itemsize), None)
