"""Random ops."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._counterpart import output_type
from ._operator import builtin_name, operator

_COUNTERPARTS = {
    "RANDOM_UNIFORM": "RandomUniform",
    "RANDOM_STANDARD_NORMAL": "RandomStandardNormal",
    "MULTINOMIAL": "Multinomial",
}


@operator(
    *_COUNTERPARTS, raw=True, limits="The distribution is LiteRT's, but the numbers may differ, even with a seed."
)
def draw(b: Builder, node: SourceNode, *inputs: Value) -> Value:
    seeds, dtype = {name: node.integer(name, 0) for name in ("seed", "seed2")}, output_type(node)
    return node.scope.apply(_COUNTERPARTS[builtin_name(node)], *inputs, dtype=dtype, output_dtype=dtype, **seeds)
