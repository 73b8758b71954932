"""A scatter along one axis, which stands in for ScatterNDUpdate-15 in releases that lack it."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import TensorType, unify
from mo.ir.value import Value, common_dtype


class ScatterElementsUpdate(Op, opset=12):
    """Each update goes to its own position, except that along `axis` the matching index gives the position."""

    x: Value
    indices: Value
    updates: Value
    axis: Value
    reduction: str = "none"  # or "sum", "prod", "min", "max"
    use_init_val: bool = True

    def infer(self) -> TensorType:
        unify([self.indices.shape, self.updates.shape])
        return TensorType(common_dtype(self.x, self.updates), self.x.shape)
