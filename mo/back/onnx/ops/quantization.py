"""Quantisation."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.value import Value
from mo.ops.pseudo import QuantizeDequantize


@translates(QuantizeDequantize)
def quantize_dequantize(b: OnnxBuilder, op: QuantizeDequantize) -> Value:
    return op.result
