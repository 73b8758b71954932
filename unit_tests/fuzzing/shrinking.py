"""Cuts a failing program down, and describes what is left."""

import contextlib

import tensorflow as tf
from google.protobuf import text_format

from mo.ir.dump import dump

from .isolation import isolated
from .kinds import draw
from .trials import Source


def explain(seed, targets):
    program, trials = draw(seed)

    def fault(trial, cuts=()):
        (found,) = isolated(lambda _: Source(program, trial.outputs, cuts).fault(trial, targets), [None])
        return found

    trial = next(filter(fault, trials), None)
    if trial is None:
        return f"Seed {seed} passes."
    trial, cuts = _shrink(program, trial, program.computed(), fault)
    source = Source(program, trial.outputs, cuts)
    lines = [f"Seed {seed}, {trial}: {fault(trial, cuts)}"]
    lines += [f"{source.names[x]} is fed {' and '.join(map(_brief, x.samples))}" for x in source.inputs]
    lines += _describe(source.graph_def.node)
    for function in source.graph_def.library.function:
        lines += [f"{function.signature.name}:", *(f"    {line}" for line in _describe(function.node_def))]
    with contextlib.suppress(Exception):  # the fault may be that there is no IR
        lines += ["IR:", dump(source.convert(trial)._legalized)]
    return "\n".join(lines)


def _shrink(program, trial, computed, fails):
    """Drop needless options. Keep the first tensor that fails alone, or else few. Then feed all that can be fed."""
    for simpler in {"reshape": None}, {"fp16": False}, {"opset": None}:
        if fails(trial._replace(**simpler)):
            trial = trial._replace(**simpler)
    if alone := next(filter(fails, (trial._replace(outputs=(x,)) for x in computed)), None):
        trial = alone
    for x in trial.outputs:
        fewer = trial._replace(outputs=tuple(y for y in trial.outputs if y is not x))
        if fewer.outputs and fails(fewer):
            trial = fewer
    cuts = []
    for x in reversed(computed):
        is_read = any(x in step.operands for step in program.needed(trial.outputs, cuts)[0])
        if is_read and x not in trial.outputs and fails(trial, [*cuts, x]):
            cuts.append(x)
    return trial, cuts


def _brief(array):
    return f"{array.dtype}{array.tolist() if 0 < array.size <= 8 else array.shape}"


def _describe(nodes):
    constants = {node.name: _brief(tf.make_ndarray(node.attr["value"].tensor)) for node in nodes if node.op == "Const"}
    for node in nodes:
        if node.op != "Const":
            operands = [constants.get(name.partition(":")[0], name) for name in node.input]
            attributes = [
                f"{name}={text_format.MessageToString(value, as_one_line=True, use_short_repeated_primitives=True)}"
                for name, value in sorted(node.attr.items())
                if name[0] not in "_T" and name != "output_shapes" and value.ListFields()[0][1]
            ]
            yield f"{node.name} = {node.op}({', '.join(operands + attributes)})"
