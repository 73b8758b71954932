"""Finds flags that convert a model. Each error suggests fixes, and one is kept if a trial conversion gets further."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from mo.errors import ConversionError, ModelError, UnsupportedError
from mo.front.tf.graph.declared import may_mean_unknown
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import origin
from mo.front.tf.io.boundary import Input
from mo.front.tf.io.cut_trial import COMMON_RANKS
from mo.front.tf.io.suggest_cuts import Cut
from mo.front.tf.io.unknowns import TRIAL_DIMS, trial_shape
from mo.front.tf.loaders.assignments import VARIABLE_OPS
from mo.front.tf.translate.failure import UnknownOpError, why_inexpressible
from mo.ir.dims import unknown
from mo.ir.types import Shape, is_integer, is_static
from mo.tools.inspection.plan import Entry, Placeholder, Plan
from mo.tools.inspection.switches import training_switches
from mo.tools.inspection.trial import TrialConversion

_MAX_ROUNDS = 24
_TRIAL_VALUES = (1, 0, 16_000, 48_000)  # a count, an axis, and sample rates


def advised(trial: TrialConversion) -> TrialConversion:
    """The trial of the best plan found. Its errors remain unless it has a cut, which its plan then makes."""
    trial = _with_switches_set(trial)
    is_inexpressible = any(isinstance(error, UnknownOpError) and why_inexpressible(error.op) for error in trial.errors)
    if is_inexpressible and trial.cut:
        return with_cut(trial, trial.cut)  # what is cut off needs no other fix
    unfixable: set[tuple[str | None, str]] = set()
    for _ in range(_MAX_ROUNDS):
        errors = [error for error in trial.errors if _kind(error) not in unfixable]
        if not errors:
            break
        if (better := _try_fixes(trial, errors[0])) is None:
            unfixable.add(_kind(errors[0]))
        else:
            trial = better
    if trial.cut:
        return with_cut(trial, trial.cut)
    trial.plan = _with_untried_placeholders(trial)
    return trial


def _kind(error: ConversionError) -> tuple[str | None, str]:
    return error.op, error.cause if error.op else f"{error.node}"


def _named(trial: TrialConversion) -> Plan:
    """The plan with a name in each entry, so that more can be added."""
    if all(entry.spec.name for entry in trial.plan.entries):
        return trial.plan
    specs = [fed.spec._replace(name=fed.spec.name or fed.names[0]) for fed in trial.inputs]
    return trial.plan._replace(entries=tuple(map(Entry, specs)))


def _changed(plan: Plan, name: str, placeholder: Placeholder | None = None, **parts: Any) -> Plan:
    entry = plan.entry(name)
    return plan.with_entry(entry._replace(spec=entry.spec._replace(**parts), placeholder=placeholder))


def _with_switches_set(trial: TrialConversion) -> TrialConversion:
    trial.plan = plan = _named(trial)
    for switch in training_switches(trial):
        if not switch.is_set:
            plan = _changed(plan, switch.name, value=switch.value)
            plan = plan.because(f"{switch.name!r} is a training switch, which is {switch.value} for inference.")
    return trial if plan is trial.plan else trial.revised(plan) or trial


def _try_fixes(trial: TrialConversion, error: ConversionError) -> TrialConversion | None:
    node = trial.enclosing_node(error)
    if node is None or isinstance(error, UnknownOpError):
        return None
    for fed in _inputs_of_unknown_rank(trial, node):
        if found := _with_rank(trial, fed):
            return found
    for plan in _completions(trial, error, node):
        if (found := trial.revised(plan)) and found.translated_count > trial.translated_count:
            return found
    return None


def _completions(trial: TrialConversion, error: ConversionError, node: SourceNode) -> Iterator[Plan]:
    """Plans that give a node what it lacks."""
    if isinstance(error, UnsupportedError):
        yield from _frozen_operands(trial, node)
        yield from _static_shapes(trial, node)
    elif _lacks_checkpoint(trial, error) and isinstance(trial.plan.model, str | os.PathLike):
        folder = os.path.dirname(trial.plan.model) or os.curdir
        yield trial.plan.with_flags(input_checkpoint=folder).because("A checkpoint in the model's folder fits it.")


def with_cut(trial: TrialConversion, cut: Cut) -> TrialConversion:
    plan = trial.plan.with_flags(output=",".join(cut.output_names)) if cut.output_names else trial.plan
    if cut.specs:
        plan = plan._replace(entries=tuple(plan.entry(spec.name)._replace(spec=spec) for spec in cut.specs))
    trial.plan = plan.because(cut.sentence)  # the search has translated it already
    return trial


def _lacks_checkpoint(trial: TrialConversion, error: ConversionError) -> bool:
    return isinstance(error, ModelError) and error.op in VARIABLE_OPS and "input_checkpoint" not in trial.plan.flags


def _with_untried_placeholders(trial: TrialConversion) -> Plan:
    plan = trial.plan
    if any(_lacks_checkpoint(trial, error) for error in trial.errors):
        plan = plan.with_flags(
            input_checkpoint=Placeholder("CHECKPOINT", "the checkpoint that holds the graph's variables")
        )
    ops = sorted({error.op or "" for error in trial.errors if isinstance(error, UnknownOpError)})
    if ops and not any(map(why_inexpressible, ops)) and "extensions" not in plan.flags:
        plan = plan.with_flags(
            extensions=Placeholder("EXTENSION", f"a Python file with extractors for {', '.join(ops)}")
        )
    return plan


def _inputs_of_unknown_rank(trial: TrialConversion, node: SourceNode) -> list[Input]:
    """The inputs at or before a node whose rank the graph does not give. An old graph's scalar may be one."""

    def lacks_rank(fed: Input) -> bool:
        value = trial.value(fed.ref)
        return value is None or (not value.rank and may_mean_unknown(trial.graph, trial.graph.nodes[fed.ref.node]))

    own = [fed.ref for fed in trial.inputs if fed.ref.node == node.name]
    return [fed for fed in trial.free_inputs(own or node.inputs) if fed.spec.shape is None and lacks_rank(fed)]


def _with_rank(trial: TrialConversion, fed: Input) -> TrialConversion | None:
    """The rank is worked out if it alone takes the translation furthest. Otherwise the user must give it."""
    name = trial.entry(fed).spec.name
    if (shape := _reshaped_to(trial, fed.ref)) is not None:
        plan = _changed(trial.plan, name, shape=shape)
        if found := trial.revised(plan.because(f"{name!r} has no shape, so it gets the one that it is reshaped to.")):
            return found if found.value(fed.ref) is not None else None
    tried = (trial.revised(_changed(trial.plan, name, shape=tuple(unknown() for _ in range(n)))) for n in COMMON_RANKS)
    trials = [found for found in tried if found and found.value(fed.ref) is not None]
    furthest = max((found.translated_count for found in trials), default=0)
    best = [found for found in trials if found.translated_count == furthest]
    if not best or (furthest <= trial.translated_count and trial.value(fed.ref) is not None):
        return None
    if len(best) == 1:
        best[0].plan = best[0].plan.because(f"{name!r} has no shape, and only this rank fits its consumers.")
    else:
        best[0].plan = _changed(
            best[0].plan, name, Placeholder("SHAPE", f"the shape of {name!r}, with ? for a dynamic dimension")
        )
    return best[0]


def _reshaped_to(trial: TrialConversion, ref: TensorRef) -> Shape | None:
    """A Reshape takes any shape, so the one that it gives will do, if nothing else reads the tensor's elements."""
    uses = [(node, port) for node, port in trial.consumers.get(ref, ()) if node.op != "Shape"]
    if len(uses) != 1 or (uses[0][0].op, uses[0][1], len(uses[0][0].inputs)) != ("Reshape", 0, 2):
        return None
    target = uses[0][0].inputs[1]
    dims, pack = _ints(trial, target), trial.graph.nodes[target.node]
    if pack.op == "Pack":
        parts = [[-1] if _is_dimension(trial, x, ref, axis) else _ints(trial, x) for axis, x in enumerate(pack.inputs)]
        dims = [part[0] for part in parts] if all(parts) else []
    return tuple(dim if dim >= 0 else unknown() for dim in dims) or None


def _ints(trial: TrialConversion, ref: TensorRef) -> list[int]:
    value = trial.value(ref)
    return list(value.ints or ()) if value else []


def _is_dimension(trial: TrialConversion, dim: TensorRef, tensor: TensorRef, axis: int) -> bool:
    """Whether `dim` is `tf.shape(tensor)[axis]`."""
    pick = trial.graph.nodes[dim.node]
    if pick.op != "StridedSlice" or len(pick.inputs) != 4:
        return False
    shape = trial.graph.nodes[pick.inputs[0].node]
    return shape.op == "Shape" and shape.inputs == [tensor] and _ints(trial, pick.inputs[1]) == [axis]


def _frozen_operands(trial: TrialConversion, node: SourceNode) -> Iterator[Plan]:
    """For an operand that IR takes only as an attribute."""
    operands = {origin(trial.graph, ref) for ref in node.inputs} | set(node.inputs)
    for fed in trial.free_inputs(node.inputs):
        value, name = trial.value(fed.ref), trial.entry(fed).spec.name
        if fed.ref not in operands or value is None or not is_integer(value.dtype) or value.shape not in ((), (1,)):
            continue
        if node.op == "Mfcc":
            placeholder = Placeholder(
                "SAMPLE_RATE", "the sample rate that the model was trained for, in hertz", affects_shapes=False
            )
        else:
            placeholder = Placeholder("VALUE", f"the value of {name!r}, which {node.name!r} needs when converting")
        yield from (_changed(trial.plan, name, placeholder, value=number) for number in _TRIAL_VALUES)


def _static_shapes(trial: TrialConversion, node: SourceNode) -> Iterator[Plan]:
    """For a node that needs static dimensions where the inputs have dynamic ones."""
    values = {trial.entry(fed).spec.name: trial.value(fed.ref) for fed in trial.free_inputs(node.inputs)}
    shapes = {name: value.shape for name, value in values.items() if value and not is_static(value.shape)}
    for row in TRIAL_DIMS if shapes else ():
        plan = trial.plan
        for name, shape in shapes.items():
            pattern = ",".join(str(dim) if isinstance(dim, int) else "?" for dim in shape)
            placeholder = Placeholder(
                "SHAPE", f"the shape of {name!r}: {pattern} with a number for each ?, as {node.name!r} needs"
            )
            plan = _changed(plan, name, placeholder, shape=trial_shape(shape, *row))
        yield plan
