"""Ops that pass their input on."""

from __future__ import annotations

from typing import Any

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ops.builder import Builder


@extractor(
    "Identity",
    "IdentityN",
    "Snapshot",
    "StopGradient",
    "PreventGradient",
    "PlaceholderWithDefault",
    "CheckNumerics",
    "CheckNumericsV2",
    "EnsureShape",
    "GuaranteeConst",
    "DeepCopy",
    "DebugIdentity",
    "DebugIdentityV2",
    accepts=(object,),
)
def identity(b: Builder, node: SourceNode, *items: Any) -> list[Any]:
    """Checks are dropped, like Asserts: they have no effect on an inference that passes them."""
    return list(items)


@extractor("Print", accepts=(object,))
def first_input(b: Builder, node: SourceNode, item: Any, *printed: Any) -> Any:
    return item
