"""The result of a Squeeze without axes, whose rank is decided at inference time."""

from __future__ import annotations

from collections.abc import Iterable

from mo.front.tf.translate.failure import Failure
from mo.ir.value import Value
from mo.ops.shape_agnostic import shape_agnostic


class OpenRank(Failure):
    """`value` without those of its `optional` axes that are 1.

    IR has no such tensor, so it is a failure for every consumer but those that accept this class.
    """

    def __init__(self, cause: Failure, value: Value, optional: Iterable[int]) -> None:
        super().__init__(None, [cause])
        self.value, self.optional = value, sorted(optional)

    def has_shape_of(self, other: OpenRank) -> bool:
        return (self.optional, shape_agnostic(self.value).shape) == (other.optional, shape_agnostic(other.value).shape)
