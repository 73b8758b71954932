"""--input_names and --output_names. They come last, so every other flag goes by the model's own names."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from mo.errors import OptionError, suggestion
from mo.ops.builder import Builder
from mo.ops.parameter import Parameter, Result
from mo.options.options import NewName, Options, answers_to

IoOp = Parameter | Result


def rename_ports(b: Builder, options: Options) -> None:
    """Only the ports change. Inner tensors and layers keep their names, unless those clash when the IR is written."""
    inputs = [op for op in b.graph.parameters if isinstance(op, Parameter)]
    outputs = [op for op in b.graph.results if isinstance(op, Result)]
    given = _by_port("input", options.input_names, inputs) | _by_port("output", options.output_names, outputs)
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


def _by_port(kind: str, entries: Sequence[NewName], ports: Sequence[IoOp]) -> dict[IoOp, str]:
    flag, listed = f"--{kind}_names", [op.names[0] for op in ports]
    if entries and entries[0].old is None:
        if len(entries) != len(ports):
            raise OptionError(
                f"{flag} needs one name for each of the {kind}s {listed}, but has {len(entries)}.",
                "To rename only some, write OLD=NEW.",
            )
        return {op: entry.new for op, entry in zip(ports, entries, strict=True)}
    found: dict[IoOp, str] = {}
    for entry in entries:
        old = entry.old or ""
        matches = [op for op in ports if old in op.names] or [op for op in ports if answers_to(op.names, old)]
        if not matches:
            known = [name.removesuffix(":0") for op in ports for name in op.names]
            raise OptionError(
                f"{flag} names {old!r}, which is not an {kind} of the IR.",
                suggestion(old.removesuffix(":0"), known) or f"Choose from {listed}.",
            )
        if (port := matches[0]) in found:
            raise OptionError(f"{flag} renames {port.names[0]!r} twice, to {found[port]!r} and to {entry.new!r}.")
        found[port] = entry.new
    return found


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
