"""The Fourier transform, and the ops that take its complex numbers apart."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._counterpart import output_type
from ._operator import builtin_name, operator

_COUNTERPARTS = {"REAL": "Real", "IMAG": "Imag", "COMPLEX_ABS": "ComplexAbs"}


@operator("RFFT2D", raw=True, limits="The limits of TensorFlow's RFFT2D apply.")
def rfft_2d(b: Builder, node: SourceNode, x: Value, lengths: Value) -> Complex:
    """Unlike TensorFlow's kernel, LiteRT's pads an input that is too short."""
    missing = b.maximum(b.sub(b.vector(lengths), b.dims(x, [x.rank - 2, x.rank - 1])), 0)
    return node.scope.apply("RFFT2D", b.pad(x, [0] * x.rank, [*[0] * (x.rank - 2), missing]), lengths)


@operator(*_COUNTERPARTS, raw=True, accepts=(Complex,))
def of_complex(b: Builder, node: SourceNode, x: Complex) -> Value:
    return node.scope.apply(_COUNTERPARTS[builtin_name(node)], x, Tout=output_type(node))
