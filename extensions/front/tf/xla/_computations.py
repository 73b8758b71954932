"""The functions of scalars that XLA's reductions and scatters take, applied to whole tensors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mo.errors import UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Pointwise
from mo.ops.nesting import loop
from mo.ops.shape import Broadcast, View

SIMPLER_FUNCTION = "Express it with a sum, a product, a maximum or a minimum, and export the model again."


class InlineFunction(NamedTuple):
    """An attribute's function that is not in the graph's library, such as a region of StableHLO."""

    build: Callable[[Builder, Sequence[Value]], list[Value]]
    op: str | None  # TensorFlow's op, if the function only applies that to its two arguments


class Computation:
    """A node's function, translated once for scalars. Its arguments have the types of `like`."""

    def __init__(self, b: Builder, node: SourceNode, attribute: str, like: Sequence[Value]) -> None:
        body = b.nested()
        self.parameters = [body.parameter(b.origin, x.dtype, ()) for x in like]
        if isinstance(inline := node.attr(attribute), InlineFunction):
            self.results = inline.build(body, self.parameters)
        else:
            function = node.scope.graph.library.instantiate(node.function(attribute))
            self.results = node.scope.fork(body).call(function, self.parameters, None)
        if not all(isinstance(x, Value) for x in self.results):
            raise UnsupportedError("its computation cannot be converted.", SIMPLER_FUNCTION)
        for result in self.results:
            body.result(result)
        body.graph.remove_dead()
        self.outer = {body.capture(x): x for x in body.captured}
        self.steps = [op for op in body.graph.ordered() if op.inputs and op.outputs]
        if not all(isinstance(op, Pointwise | View | Broadcast) and not op.output.rank for op in self.steps):
            raise UnsupportedError("its computation does more than arithmetic on scalars.", SIMPLER_FUNCTION)

    def __call__(self, b: Builder, *operands: Value) -> list[Value]:
        """The results for each element of `operands`, which are of one shape."""
        values = self.outer | dict(zip(self.parameters, operands, strict=True))

        def own(x: Value) -> Value:
            return values[x] if x.tensor is None else b.const(x.tensor)

        for op in self.steps:
            inputs = [own(x) for x in op.inputs]
            values[op.output] = b(op.with_inputs(inputs)) if isinstance(op, Pointwise) else inputs[0]
        return [b.broadcast(own(x), b.shape_of(operands[0])) for x in self.results]

    def folded(self, b: Builder, stacks: Sequence[Value]) -> list[Value]:
        """The rows of `stacks` combined into one. XLA's function is associative, so each iteration halves them."""

        def halved(body: Builder, *rows: Value) -> list[Value]:
            count = body.dim(rows[0], 0)
            even = body.sub(count, body.mod(count, 2))
            pairs = self(body, *(body.slice(x, 0, first, even, 2) for first in (0, 1) for x in rows))
            fewer = [body.concat([new, body.slice(x, 0, even, None)], 0) for new, x in zip(pairs, rows, strict=True)]
            shapes = [[body.sub(count, body.div(even, 2)), body.dims(x, range(1, x.rank))] for x in stacks]
            return [body.greater(count, 2), *map(body.reshape, fewer, shapes)]

        return [b.gather(x, 0) for x in loop(b, b.greater(b.dim(stacks[0], 0), 1), stacks, halved)]
