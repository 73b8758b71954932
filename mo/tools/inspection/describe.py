"""Gathers the facts about a model, as plain data."""

from __future__ import annotations

import collections
import contextlib
import importlib.util
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mo import plugins
from mo.back.onnx.refusal import OnnxRefusal
from mo.convert import convert
from mo.errors import ConversionError, ModelError, OptionError, UnsupportedError
from mo.front.formats import load
from mo.front.tf.graph.declared import declared_dtype, declared_shape
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import upstream
from mo.front.tf.io.boundary import is_source
from mo.front.tf.io.default_outputs import default_outputs
from mo.front.tf.io.suggest_cuts import Refusal
from mo.front.tf.io.weights import Weights, source_weights, with_bodies
from mo.front.tf.translate.failure import UnknownOpError, why_inexpressible
from mo.front.tflite.loader import LiteModel
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.sources import recording
from mo.ir.types import DType, string, type_name
from mo.model import Model, Port, read_model
from mo.options import Options
from mo.options.parse import parse_options
from mo.progress import Progress
from mo.tools.inspection import contents
from mo.tools.inspection.advice import advised, with_cut
from mo.tools.inspection.plan import Plan
from mo.tools.inspection.signatures import Signature, signatures_of
from mo.tools.inspection.switches import training_switches
from mo.tools.inspection.trial import TrialConversion
from mo.tools.lite_tensors import tensor_info

Facts = dict[str, Any]
_UNKNOWN = "mo has no extractor for it"


class _Inspection(NamedTuple):
    facts: Facts
    model: Model | None
    source: SourceGraph | None = None
    refusal: Refusal | None = None  # under the user's flags, with the cut that the command makes


def inspect(input_model: Any = None, *, html: str | os.PathLike[str] | None = None, **flags: Any) -> Facts:
    """What `mo inspect --json` prints. The keywords are those of `convert_model`; `html` names a report to write."""
    return describe(parse_options({"input_model": input_model, **flags}), flags, html, Progress())


def describe(
    options: Options,
    given: Mapping[str, Any],
    html: str | os.PathLike[str] | None,
    progress: Progress,
    read: Sequence[Path] = (),
    failure: ConversionError | None = None,
) -> Facts:
    """`given` has the flags that `options` were read from, for the command to repeat.

    The page does not replace the files in `read`. It reports `failure`, of a conversion with these flags.
    """
    path = Path(options.input_model) if isinstance(options.input_model, str | os.PathLike) else None
    with recording() as sources:
        if path and path.suffix.lower() == ".xml":
            found = _of_ir(path, options)
        else:
            found = _of_source(Plan.of(options, given), options, progress)
    if html is not None:
        from mo.tools.report import write_report
        from mo.tools.report.summary import of_inspection

        title = path.resolve().name if path else "model"
        summary, kept = of_inspection(found.facts, found.refusal, failure), [*read, *sources.paths]
        write_report(
            Path(html), None if failure else found.model, title, None, found.source, kept, summary, found.refusal
        )
    return found.facts


def _of_ir(path: Path, options: Options) -> _Inspection:
    if flags := [name for name, _ in options.parameters if name != "input_model"]:
        raise OptionError(f"This model is IR already, so --{flags[0]} cannot apply.", "For new shapes, use mo reshape.")
    model = read_model(path)
    graph = model._legalized
    facts = {
        "format": "OpenVINO IR",
        "signatures": [],
        "inputs": list(map(_ir_port, model.inputs, graph.parameters)),
        "outputs": list(map(_ir_port, model.outputs, graph.results)),
        **_counts((op.type_name for body in graph.nested() for op in body), contents.ir_weights(graph), graph, True),
        **{key: [] for key in ("training_switches", "unsupported", "warnings", "reasons", "placeholders")},
        "cut_advice": None,
        "verified": False,
        "error": None,
        "command": None,
        "onnx": None,
    }
    return _Inspection(facts, model)


def _of_source(plan: Plan, options: Options, progress: Progress) -> _Inspection:
    signatures = signatures_of(plan.model)
    first = _first_trial(plan, options, signatures, progress)
    last = advised(first)
    model, errors = _converted(last, progress)
    refusal = _refusal(first, last)
    unsupported = _unsupported(first, refusal)
    if errors and isinstance(lacking := errors[0], OnnxRefusal) and (rest := last.revised(last.plan)):
        rest.refuse(lacking)
        refusal = rest.refusal
        unsupported += _unsupported(rest, refusal)
        if rest.cut:
            last = with_cut(rest, rest.cut)
            model, errors = _converted(last, progress)
    # Shapes that follow from a placeholder's trial value are not the model's.
    is_guessed = any(entry.placeholder and entry.placeholder.affects_shapes for entry in last.plan.entries)
    typed = [first] if is_guessed else [first, last]
    shown = None if is_guessed else model
    graph = shown._target_graph if shown else typed[-1].builder.graph
    nodes = with_bodies(first.needed, first.graph.library)
    ops = [node.op for node in nodes] + [first.graph.nodes[name].op for name in {x.ref.node for x in first.inputs}]
    untried = last.plan.placeholders[sum(entry.placeholder is not None for entry in last.plan.entries) :]
    # What lies behind a cut has shapes only in the converted model.
    behind = {x.name: _port(x.name, x.dtype, x.shape) for x in shown.outputs} if shown and last.cut else {}
    facts = {
        "format": first.source.format_name,
        "signatures": [signature._asdict() for signature in signatures],
        "inputs": [
            _source_port(fed.names[0], fed.ref, typed) | _quantization(first, fed.ref)
            for fed in first.inputs
            if first.is_asked_for(fed)
        ],
        "outputs": [
            (behind.get(x.names[0]) or _source_port(x.names[0], x.ref, typed)) | _quantization(first, x.ref)
            for x in first.outputs
        ],
        **_counts(ops, source_weights(nodes), graph, not typed[-1].errors),
        "training_switches": [{"name": switch.name, "value": switch.value} for switch in training_switches(first)],
        "unsupported": unsupported,
        "cut_advice": refusal.advice if refusal and refusal.advice and not refusal.cut else None,
        "warnings": list(model.warnings) if model else [],
        "reasons": list(last.plan.reasons),
        "placeholders": [
            {"placeholder": str(placeholder), "meaning": placeholder.what} for placeholder in last.plan.placeholders
        ],
        "verified": model is not None,
        "error": str(errors[0]) if errors else None,
        "command": last.plan.command() if model or untried else None,
    }
    facts["onnx"] = _of_onnx(facts, model, plan, last.plan, first, progress)
    is_whole = not first.errors and not unsupported and last.plan.entries == first.plan.entries
    located = {error.node: error.cause for error in first.errors or errors if error.node}
    return _Inspection(facts, shown if is_whole else None, first.graph, refusal or Refusal(located, None))


def _converted(trial: TrialConversion, progress: Progress) -> tuple[Model | None, list[ConversionError]]:
    if trial.errors and not trial.cut:
        return None, trial.errors
    try:
        return convert(trial.plan.options(), progress), []
    except ConversionError as error:
        return None, [error]


def _of_onnx(
    facts: Facts, model: Model | None, given: Plan, plan: Plan, first: TrialConversion, progress: Progress
) -> Facts:
    """`model` is the conversion of `plan`. It is inspected again only if a target refuses what the other may not."""
    keys = "unsupported", "cut_advice", "placeholders", "warnings", "verified", "error", "command"
    found = {"opset": None} | {key: facts[key] for key in keys}
    if given.options().target.onnx:
        return found | {"opset": model and model._lower().opset}
    if importlib.util.find_spec("onnx") is None:
        nothing: Facts = {key: [] if isinstance(value, list) else None for key, value in found.items()}
        return nothing | {"verified": False, "error": "Install the onnx package to find out: pip install onnx"}
    command = facts["command"] and plan.with_flags(onnx=True).command()
    refusals = [x for x in first.errors if isinstance(x, UnsupportedError) and not isinstance(x, UnknownOpError)]
    if not refusals and model:
        with contextlib.suppress(ConversionError):
            lowered = model._lower()
            warnings = [x for x in model.warnings if x not in facts["warnings"]]
            return found | {"opset": lowered.opset, "warnings": warnings, "command": command}
    elif not refusals and first.errors:
        return found | {"command": command}
    for_onnx = given.with_flags(onnx=True)
    found = _of_source(for_onnx, for_onnx.options(), progress).facts["onnx"]
    return found | {"warnings": [x for x in found["warnings"] if x not in facts["warnings"]]}


def _refusal(first: TrialConversion, last: TrialConversion) -> Refusal | None:
    """The nodes that the user's flags leave refused, with the cut that is still needed under the suggested ones."""
    if first.refusal is None:
        return None
    return (last.refusal or Refusal({}, None))._replace(reasons=first.refusal.reasons)


def _first_trial(plan: Plan, options: Options, signatures: Sequence[Signature], progress: Progress) -> TrialConversion:
    """With the user's flags, and with a signature if these leave the choice open."""
    registry = plugins.load_plugins(options.extensions).registry
    try:
        return TrialConversion(plan, registry, progress)
    except OptionError as error:
        refusal = error
    except ModelError:
        if signatures or options.outputs or (guessed := _with_likely_outputs(plan, options)) is None:
            raise
        return TrialConversion(guessed, registry, progress)
    tags, trials = options.saved_model_tags, []
    for signature in signatures:
        if options.signature not in (None, signature.name) or (tags is not None and set(tags) != set(signature.tags)):
            continue
        chosen = plan.with_flags(signature=signature.name)
        if any(other.tags != signature.tags for other in signatures):
            chosen = chosen.with_flags(saved_model_tags=",".join(signature.tags) or ",")
        reason = f"The model has no default signature, so {signature.name!r} is chosen."
        with contextlib.suppress(ConversionError):
            trials.append(TrialConversion(chosen.because(reason), registry, progress))
            if not trials[-1].errors:
                return trials[-1]
    if not trials:
        raise refusal
    return trials[0]


def _with_likely_outputs(plan: Plan, options: Options) -> Plan | None:
    """A SavedModel without a signature loads only if outputs are named. TensorFlow 2's then holds just its saver."""
    with contextlib.suppress(ConversionError):
        graph = load(options._replace(outputs=("",))).graph
        refs = default_outputs(graph, (), warn=lambda _: None)
        if any(is_source(graph, ref) and declared_dtype(graph, ref, {}) != string for ref in upstream(graph, refs)):
            reason = "The model has no signature, so its outputs are taken to be the tensors without consumers."
            return plan.with_flags(output=",".join(map(str, refs))).because(reason)
    return None


def _port(name: str, dtype: DType | None, shape: Iterable[Any] | None) -> Facts:
    dims = None if shape is None else [dim if isinstance(dim, int) else None for dim in shape]
    return {"name": name, "type": None if dtype is None else type_name(dtype), "shape": dims}


def _ir_port(port: Port, op: Op) -> Facts:
    quantization = dict(zip(("scale", "zero_point"), op.attributes()["quantization"] or (), strict=False))
    return _port(port.name, port.dtype, port.shape) | quantization


def _source_port(name: str, ref: TensorRef, trials: Sequence[TrialConversion]) -> Facts:
    """As the last translation that reached it has it, or else as the graph declares it."""
    for trial in reversed(trials):
        if value := trial.value(ref):
            return _port(name, value.dtype, value.shape)
    try:
        return _port(
            name, declared_dtype(trials[0].graph, ref, trials[0].consumers), declared_shape(trials[0].graph, ref)
        )
    except ConversionError:  # a resource or a variant
        return _port(name, None, None)


def _quantization(trial: TrialConversion, ref: TensorRef) -> Facts:
    """Numbers, or lists with an entry for each channel."""
    info = tensor_info(trial.source, ref) if isinstance(trial.source, LiteModel) else None
    if info is None or info.quantization is None:
        return {}
    return {name: x.squeeze().tolist() for name, x in info.quantization._asdict().items()}


def _counts(ops: Iterable[str], weights: Weights, graph: Graph, is_complete: bool) -> Facts:
    macs = contents.count_macs(graph)
    return {
        "ops": dict(sorted(collections.Counter(ops).items(), key=lambda item: (-item[1], item[0]))),
        "parameters": sum(count for _, count in weights),
        "parameter_bytes": sum(count * dtype.itemsize for dtype, count in weights),
        "multiply_adds": macs.multiply_adds,
        "multiply_adds_exact": macs.exact and is_complete,
    }


def _unsupported(trial: TrialConversion, refusal: Refusal | None) -> list[Facts]:
    """A row for each op and reason, with the cut that avoids it."""
    groups: dict[tuple[str, str], list[ConversionError]] = {}
    for error in trial.errors:
        if isinstance(error, UnsupportedError) and error.op:
            reason = why_inexpressible(error.op) or _UNKNOWN if isinstance(error, UnknownOpError) else error.cause
            groups.setdefault((error.op, reason.removesuffix(".")), []).append(error)
    cuts = [refusal.cut.flags] if refusal and refusal.cut else []
    return [
        {"op": op, "nodes": [error.node for error in errors], "reason": reason, "cuts": cuts}
        for (op, reason), errors in groups.items()
    ]
