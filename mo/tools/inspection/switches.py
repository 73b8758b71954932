"""Finds the inputs that choose between training and inference, and their values for inference."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping
from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.declared import declared_dtype, declared_shape
from mo.front.tf.graph.graph import MERGES
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import constant
from mo.front.tf.io.ranks import Ranks
from mo.front.tf.io.weights import with_bodies
from mo.ir.types import boolean, is_float
from mo.tools.inspection.trial import TrialConversion

# Inference values by name, for the switches whose consumers do not reveal them.
_FLAG_NAMES = {r"(is_?|phase_)?train(ing)?(_?(mode|phase|flag))?|(keras_)?learning_phase": False,
               r"(is_?)?(test(ing)?|inference|eval)(_?(mode|phase))?": True}  # fmt: skip
_RATE_NAMES = {r"\w*keep_?(prob(ability)?|rate)": 1.0, r"\w*drop(out)?_?rate": 0.0}
_PASS_THROUGH = ("Identity", "Cast", "Squeeze", "Enter", "Switch")
_DIVISIONS = {("RealDiv", 1), ("Div", 1), ("DivNoNan", 1), ("Reciprocal", 0)}

Use = tuple[SourceNode, int, bool]  # a consumer, its port, and whether it gets the opposite: `not x` or `1 - x`


class Switch(NamedTuple):
    name: str
    value: bool | float
    is_set: bool  # it is frozen already, or its default is this value


def training_switches(trial: TrialConversion) -> list[Switch]:
    """Those that the user has frozen keep the user's value."""
    fed = {entry.ref: (entry.spec.name or entry.names[0], entry.frozen) for entry in trial.inputs}
    defaults = {
        TensorRef(node.name): (f"{node.name}:0", False) for node in trial.needed if node.op == "PlaceholderWithDefault"
    }
    finder, switches = _Finder(trial), []
    for ref, (name, frozen) in (defaults | fed).items():
        with contextlib.suppress(ConversionError):  # not a tensor, or malformed, which its translation reports
            if (value := finder.inference_value(ref, name)) is not None:
                default = trial.value(ref)
                switches.append(Switch(name, value, frozen or (default is not None and default.scalar == value)))
    return switches


class _Finder:
    def __init__(self, trial: TrialConversion) -> None:
        self.graph, self.consumers = trial.graph, trial.consumers
        self.ranks = Ranks(self.graph, self.consumers)
        self.controlled: dict[str, list[SourceNode]] = {}  # control edges tie a branch's constants to its Switch
        for node in trial.needed:
            for name in node.controls:
                self.controlled.setdefault(name, []).append(node)

    def inference_value(self, ref: TensorRef, name: str) -> bool | float | None:
        dtype = declared_dtype(self.graph, ref, self.consumers)
        if dtype is None or any(dim != 1 for dim in declared_shape(self.graph, ref) or ()):
            return None
        if dtype == boolean:
            by_use: bool | float | None = self._flag(self._uses(ref))
        elif is_float(dtype):
            by_use = self._rate(self._uses(ref))
        else:
            return None
        return _by_name(name, _FLAG_NAMES if dtype == boolean else _RATE_NAMES) if by_use is None else by_use

    def _uses(self, ref: TensorRef) -> list[Use]:
        uses: list[Use] = []
        pending, seen = [(ref, False)], {ref}
        for tensor, opposite in pending:
            for node, port in self.consumers.get(tensor, ()):
                uses.append((node, port, opposite))
                flips = node.op == "LogicalNot" or (node.op == "Sub" and port == 1 and self._is_one(node.inputs[0]))
                if flips or (node.op in _PASS_THROUGH and port == 0):
                    outputs = [TensorRef(node.name, index) for index in range(node.output_count() or 1)]
                    pending += [(output, opposite != flips) for output in outputs if output not in seen]
                    seen.update(outputs)
        return uses

    def _is_one(self, ref: TensorRef) -> bool:
        node = constant(self.graph, ref)
        return node is not None and not node.attr("value").tensor_shape.dim and bool(node.array("value") == 1)

    def _rate(self, uses: list[Use]) -> float | None:
        """A dropout divides by its keep probability, which distinguishes it from other sampling."""
        kept = {opposite for node, port, opposite in uses if (node.op, port) in _DIVISIONS}
        if len(kept) == 1 and any(self.ranks.is_dropout_rate(node, port) for node, port, _ in uses):
            return 0.0 if kept.pop() else 1.0
        return None

    def _flag(self, uses: list[Use]) -> bool | None:
        """The value that avoids every branch that trains, if there are such branches."""
        training = {
            taken != opposite
            for node, port, opposite in uses
            for taken in (False, True)
            if _trains(self._branch(node, port, taken))
        }
        return not training.pop() if len(training) == 1 else None

    def _branch(self, node: SourceNode, port: int, taken: bool) -> list[SourceNode]:
        if node.op in ("If", "StatelessIf") and port == 0:
            callee = node.function("then_branch" if taken else "else_branch")
            return with_bodies([SourceNode("", callee.name)], self.graph.library)
        if node.op not in ("Switch", "RefSwitch") or port != 1:
            return []
        found: dict[str, SourceNode] = {}
        pending = [TensorRef(node.name, int(taken))]
        for ref in pending:
            for consumer in [*(x for x, _ in self.consumers.get(ref, ())), *self.controlled.get(ref.node, ())]:
                if consumer.op not in MERGES and consumer.name not in found:
                    found[consumer.name] = consumer
                    pending.append(TensorRef(consumer.name))
        return list(found.values())


def _by_name(name: str, values: Mapping[str, bool | float]) -> bool | float | None:
    word = re.sub(r"_?(ph|placeholder|input)?_?\d*(:0)?$", "", name.rpartition("/")[2].lower(), count=1)
    return next((value for pattern, value in values.items() if re.fullmatch(pattern, word)), None)


def _trains(branch: list[SourceNode]) -> bool:
    """Whether it normalises by the batch's own statistics, or masks with uniform noise."""
    ops = {node.op for node in branch}
    drops = "RandomUniform" in ops and ops & {"Floor", "GreaterEqual"} and ops & {"Mul", "SelectV2"}
    return bool(drops) or any(node.op.startswith("FusedBatchNorm") and node.flag("is_training") for node in branch)
