"""One function for each IR op, by family."""

# ruff: noqa: F401
from mo.back.onnx.ops import (
    activation,
    blocks,
    control,
    convolution,
    ctc,
    detection,
    elementwise,
    fourier,
    indexing,
    matmul,
    movement,
    normalization,
    pooling,
    quantization,
    random,
    recurrent,
    reduction,
    resize,
    shape,
    sorting,
    state,
    string_bytes,
    strings,
)
