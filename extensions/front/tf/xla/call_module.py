"""XlaCallModule, in which jax2tf and Keras on JAX store a whole network as StableHLO."""

from __future__ import annotations

from mo.errors import ModelError, ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded

from ._stablehlo import control_flow, elementwise, movement, products, reduction  # noqa: F401 (they register themselves)
from ._stablehlo.bytecode import Variable, parse
from ._stablehlo.interpreter import Interpreter


@extractor(
    "XlaCallModule",
    limits="Needs jaxlib (the extra `jax`). Refuses complex numbers, FFTs, linear algebra, random numbers, bitcasts "
    "of floats, collectives and callbacks, by name. Shape assertions are checked when converting, but not at inference "
    "time. The limits of the other Xla ops, of TopKV2 and of TensorFlow's elementwise ops apply.",
)
def call_module(b: Builder, node: SourceNode, *operands: Value) -> list[Value]:
    if node.texts("dim_args_spec"):
        raise UnsupportedError("dim_args_spec is not supported.", "Export the model with a newer JAX.")
    node.memo = functions = node.memo or parse(node.text("module").encode("latin-1"))
    if "main" not in functions:
        raise ModelError("its module has no function 'main'.")
    main, platforms = functions["main"], node.texts("platforms")
    if len(platforms) > 1:  # the module then has a branch for each
        index = platforms.index("CPU") if "CPU" in platforms else 0
        operands = (b.const(index, main.arguments[0].dtype if main.arguments else i32), *operands)
    if len(operands) != len(main.arguments):
        raise ModelError(f"its module takes {len(main.arguments)} inputs, but is given {len(operands)}.")
    arguments = [_as_declared(b, x, argument) for x, argument in zip(operands, main.arguments, strict=True)]
    return Interpreter(node.scope, functions).run(main, arguments)


def _as_declared(b: Builder, x: Value, argument: Variable) -> Value:
    """The module has its static dimensions built in, so any others must fail, also after a reshape."""
    fixed = {axis: n for axis, n in enumerate(argument.shape) if n is not None}
    if (x.dtype, x.rank) != (argument.dtype, len(argument.shape)) or any(
        dims.provably_different(x.shape[axis], n) for axis, n in fixed.items()
    ):
        shape = ",".join("?" if n is None else str(n) for n in argument.shape)
        raise ShapeError(
            f"its module was exported for {argument.element}[{shape}], but is given {x.type}.",
            "Keep the exported shape, or export the model with jax2tf's polymorphic_shapes.",
        )
    if x.tensor is not None or not fixed:
        return x
    if any(x.shape[axis] != n for axis, n in fixed.items()):
        return b.reshape(x, [fixed.get(axis, b.dim(x, axis)) for axis in range(x.rank)])
    return guarded(b, x, b.dims(x, fixed))
