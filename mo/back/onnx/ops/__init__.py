"""One function for each IR op, by family."""

# ruff: noqa: F401
from mo.back.onnx.ops import (
    activation,
    blocks,
    control,
    convolution,
    detection,
    elementwise,
    indexing,
    matmul,
    movement,
    normalization,
    pooling,
    quantization,
    recurrent,
    reduction,
    resize,
    shape,
    sorting,
    state,
)
