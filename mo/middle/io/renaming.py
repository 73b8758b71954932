"""--input_names and --output_names. They come last, so every other flag goes by the model's own names."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from mo.errors import OptionError
from mo.middle.io.ports import IoOp, match_ports
from mo.ops.builder import Builder
from mo.ops.parameter import Parameter, Result
from mo.options.options import NewName, Options


def rename_ports(b: Builder, options: Options) -> None:
    """Only the ports change. Inner tensors and layers keep their names, unless those clash when the IR is written."""
    inputs = [op for op in b.graph.parameters if isinstance(op, Parameter)]
    outputs = [op for op in b.graph.results if isinstance(op, Result)]
    given = _new_names("input", options.input_names, inputs) | _new_names("output", options.output_names, outputs)
    given |= _distinct_from_inputs(b, inputs, outputs, given)
    if not given:
        return
    ports: list[IoOp] = [*inputs, *outputs]
    _refuse_clashes(ports, given)
    taken = set(given.values())
    for op in ports:
        if op in given:
            op.source_names, op.names = op.names, (given[op],)
        elif not taken.isdisjoint(op.names):
            op.names = tuple(name for name in op.names if name not in taken)


def prefer_tensor_names(b: Builder) -> None:
    """A TensorFlow Lite port has its keys first and its tensor's name last, and ONNX keeps only the first."""
    for op in b.graph.parameters + b.graph.results:
        if isinstance(op, Parameter | Result):
            op.names = (*op.names[-1:], *op.names[:-1])


def _distinct_from_inputs(
    b: Builder, inputs: Sequence[Parameter], outputs: Sequence[Result], given: Mapping[IoOp, str]
) -> dict[IoOp, str]:
    """A signature may use one key for an input and an output, but in OpenVINO a name means one tensor."""
    tensors = {name: op.output for op in inputs if op not in given for name in op.names}
    taken = {*tensors, *given.values(), *(name for op in outputs for name in op.names)}
    renamed: dict[IoOp, str] = {}
    for op in outputs:
        if op not in given and op.names and tensors.get(name := op.names[0], op.x) is not op.x:
            renamed[op] = new = next(candidate for n in itertools.count(1) if (candidate := f"{name}_{n}") not in taken)
            taken.add(new)
            b.warnings.append(
                f"The output {name!r} is named {new!r} in the IR, because an input has its name. "
                "Choose another name with --output_names."
            )
    return renamed


def _new_names(kind: str, entries: Sequence[NewName], ports: Sequence[IoOp]) -> dict[IoOp, str]:
    old, labels = [entry.old for entry in entries], [f"{entry.old}={entry.new}" for entry in entries]
    hint = "To rename only some, write OLD=NEW."
    matched = match_ports(f"--{kind}_names", old, ports, kind, hint, labels=labels)
    return {op: entry.new for op, entry in zip(matched, entries, strict=True)}


def _refuse_clashes(ports: Sequence[IoOp], given: dict[IoOp, str]) -> None:
    """A port that is not renamed can give up an alias, but not its first name."""
    holders = {op.names[0]: op for op in ports if op not in given}
    for op, name in given.items():
        if (other := holders.setdefault(name, op)) is not op:
            raise OptionError(
                f"{_described(other).capitalize()} {other.names[0]!r} and {_described(op)} {op.names[0]!r} "
                f"would both be named {name!r}.",
                "Give each port a name of its own.",
            )


def _described(op: IoOp) -> str:
    return "the input" if isinstance(op, Parameter) else "the output"
