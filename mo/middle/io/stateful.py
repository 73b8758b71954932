"""--transform: state that lasts from one inference to the next, as OpenVINO's passes of the same names give it."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import OptionError, UnsupportedError
from mo.ir.dims import provably_different, unknown
from mo.ir.op import Op
from mo.ir.types import Shape, is_static, shape_text, static, string
from mo.ir.value import Value
from mo.middle.io.ports import match_ports
from mo.middle.match.constants import is_zeros
from mo.middle.match.recurrence import State, cannot_resume, recurrent_states
from mo.middle.rules import in_every_graph, rule_pass, rules_of
from mo.middle.simplify import dropout, folding, loops
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.shapes import simplify_shapes
from mo.ops.builder import Builder
from mo.ops.control import Assign, ReadValue
from mo.ops.parameter import Parameter, Result
from mo.options.transforms import LowLatency2, MakeStateful, Transform

# These tell a loop's sequences, lists and counters from its state.
_LOOP_PASSES = (
    rule_pass(rules_of(dropout)),
    eliminate_common_subexpressions,
    simplify_shapes,
    rule_pass(rules_of(folding, loops)),
    eliminate_common_subexpressions,
    rule_pass(rules_of(folding, loops)),
)


def apply_transforms(b: Builder, transforms: Sequence[Transform]) -> None:
    """This comes before the fusions, which rely on initial states of zeros and drop the final ones that are unused."""
    for transform in transforms:
        if isinstance(transform, MakeStateful):
            _make_stateful(b, transform)
        else:
            _low_latency(b, transform)
    b.graph.remove_dead()


def _make_stateful(b: Builder, transform: MakeStateful) -> None:
    """Parameter ... Result -> ReadValue(zeros) ... Assign"""
    graph, (input_names, output_names) = b.graph, zip(*transform.param_res_names, strict=True)
    inputs = [op for op in graph.parameters if isinstance(op, Parameter)]
    outputs = [op for op in graph.results if isinstance(op, Result)]
    parameters = match_ports("MakeStateful", input_names, inputs, "input", "")
    results = match_ports("MakeStateful", output_names, outputs, "output", "")
    if len(results) == len(outputs):
        raise OptionError("MakeStateful would leave the IR without outputs.", "Add another tensor to --output.")
    for (input_name, output_name), parameter, result in zip(
        transform.param_res_names, parameters, results, strict=True
    ):
        old, b.origin = parameter.output, parameter.origin
        _check_pair(input_name, old, output_name, result.inputs[0])
        name = _unused_id(b, input_name + output_name)
        graph.replace(old, _read(b, name, b.full(static(old.shape), 0, old.dtype), old.shape))
        b(Assign(result.inputs[0], name))
        graph.remove(parameter)
        graph.remove(result)


def _check_pair(input_name: str, old: Value, output_name: str, new: Value) -> None:
    if not is_static(old.shape):
        raise OptionError(
            f"MakeStateful needs the size of the first state, but the input {input_name!r} is {shape_text(old.shape)}.",
            "Give it a static shape with --input or --batch.",
        )
    if (old.dtype, old.rank) != (new.dtype, new.rank) or any(map(provably_different, old.shape, new.shape)):
        raise OptionError(
            f"MakeStateful cannot feed the output {output_name!r}, {new.type}, to {input_name!r}, {old.type}.",
            "Pair each input with the output that is its next value.",
        )


def _low_latency(b: Builder, transform: LowLatency2) -> None:
    """Layer(x, initial) -> Layer(x, ReadValue(initial or zeros)), and Assign(its final state)"""
    for step in _LOOP_PASSES:
        in_every_graph(step)(b)
    for op in [op for body in b.graph.nested()[1:] for op in body]:
        if recurrent_states(op):
            raise cannot_resume(op, "it is inside a loop or a branch")
    layers = {op: states for op in b.graph.ordered() if (states := recurrent_states(op))}
    for op, states in layers.items():
        b.origin = op.origin
        if transform.use_const_initializer and not all(is_zeros(op.inputs[state.port]) for state in states):
            b.warn(
                "LowLatency2 starts its state from zeros, not from the model's initial state. "
                "To keep that, write LowLatency2[use_const_initializer=False]."
            )
        for n, state in enumerate(states):
            _keep(b, op, state, _unused_id(b, f"{op.origin}/variable_{n}"), transform.use_const_initializer)
    if not any(isinstance(op, ReadValue) for op in b.graph):
        b.warnings.append(
            "LowLatency2 has no effect: the model has no recurrent layer or loop over a sequence. "
            "If its state is an input and an output, use MakeStateful."
        )


def _keep(b: Builder, op: Op, state: State, name: str, from_zeros: bool) -> None:
    initial, final = op.inputs[state.port], state.final
    shape = tuple(dim if isinstance(dim, int) else unknown() for dim in initial.shape)
    value = _read(b, name, b.full_like(initial, 0) if from_zeros and not is_zeros(initial) else initial, shape)
    if not is_static(shape):
        value = b.broadcast(value, b.shape_of(initial))  # gives the layer its known dimensions back
    b.graph.set_input(op, state.port, value)
    b(Assign(final, name))


def _unused_id(b: Builder, name: str) -> str:
    taken = {op.variable_id for op in b.graph if isinstance(op, ReadValue)}
    while name in taken:
        name += "_"
    return name


def _read(b: Builder, name: str, initial: Value, shape: Shape) -> Value:
    if initial.dtype == string:
        raise UnsupportedError("IR cannot keep strings as state.", "Pass them as an input and an output.").at(b.origin)
    return b(ReadValue(initial, name, initial.dtype, shape))
