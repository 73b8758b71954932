"""Which source nodes an op stands for, once the optimiser has fused or eliminated others. The IR's files omit this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mo.ir.op import Op, Origins
from mo.ir.value import Value
from mo.ops.shape import Transpose


def absorb(heir: Op, op: Op) -> None:
    """Record that `heir` does the work of `op`. Nesting the tuples keeps a long chain of fusions linear."""
    # Most Transposes are only the wrapping of a node that lives on. The tensor of any other keeps its name.
    origin = "" if isinstance(op, Transpose) else op.origin
    if op.fused_origins or (origin and op.inputs):
        heir.fused_origins = heir.fused_origins, op.fused_origins, origin
        op.fused_origins = ()


def absorb_removed(root: Op, released: Iterable[Value], replacement: Op, added: Sequence[Op] = ()) -> None:
    """Pass on the origins of a replaced op and of the ops that died with it. `released` is from `remove_dead`.

    Each goes to the added op of its own type, such as the Convolution that has taken in a scale, or to `replacement`.
    """
    graph = root.graph
    by_type = {type(op): op for op in added if op in graph}
    for op in reversed(dict.fromkeys([root, *(value.producer for value in released)])):
        if op not in graph:
            absorb(by_type.get(type(op), replacement), op)


def fused_origins(op: Op) -> list[str]:
    """The source nodes that `op` has absorbed."""
    names: list[str] = []
    pending: list[str | Origins] = [op.fused_origins]
    while pending:
        if isinstance(part := pending.pop(), str):
            names.append(part)
        else:
            pending += reversed(part)
    return [name for name in dict.fromkeys(names) if name]
