"""Finds the --input and --output that leave out a model's refused nodes, and says what they cost."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import CUT_IT_OFF, ConversionError, UnsupportedError
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import upstream
from mo.front.tf.io.cut_search import CutSearch, Part
from mo.front.tf.io.cut_trial import Outcome, try_part
from mo.front.tf.io.translation import Translation, enclosing_nodes
from mo.front.tf.io.weights import with_bodies
from mo.front.tf.translate.failure import UnknownOpError, causes, refusal, why_inexpressible
from mo.ir.types import f32
from mo.options import InputSpec
from mo.options.spelling import input_text, shell_line

_MOST_LEFT_OUT = 0.25  # of the parameters, and of the layers, for a cut to keep the network
_MAX_ROUNDS = 4  # of finding refused nodes that earlier ones hid
_EXTEND = "To convert the whole model, add an extractor for this case with --extensions."


class Cut(NamedTuple):
    """A part of the model that has none of the refused nodes, and has been seen to translate."""

    inputs: list[TensorRef]  # the tensors that become inputs
    outputs: list[TensorRef]  # all the part's outputs, or none if they stay the model's
    left_out: frozenset[str]  # the names of the nodes that it does without
    share_left_out: float  # of the parameters, from 0 to 1
    flags: str  # quoted for a shell
    sentence: str  # says what is left out
    specs: Sequence[InputSpec] = ()  # its --input, with the user's own items
    output_names: Sequence[str] = ()  # its --output


class Refusal(NamedTuple):
    """Where a model is refused, and what can be converted in spite of that."""

    reasons: dict[str, str]  # by node. A node in a loop or a branch is listed under the outermost one too
    cut: Cut | None  # None if no cut keeps the network
    halves: Sequence[Cut] = ()  # then the parts before and after the refused nodes, if there are just these two
    advice: str = ""  # all that in words. Empty if errors of other kinds keep it from being known


def explained_refusal(translation: Translation) -> ConversionError:
    """The error for a translation that has failures."""
    found = find_refusal(translation)
    error = refusal(translation.failures(), found.advice)
    if found.advice and found.advice not in error.way_out:
        advice = found.advice if found.cut else f"{found.advice}\n{_EXTEND}"
        if CUT_IT_OFF in error.way_out:
            error.way_out = error.way_out.replace(CUT_IT_OFF, advice)
        elif not error.way_out or "cut" in error.way_out.lower():  # any other way out keeps the whole model
            error.way_out = f"{error.way_out}\n{advice}".lstrip()
    error._refusal = found
    return error


def find_refusal(translation: Translation) -> Refusal:
    errors, enclosing = causes(translation.failures()), enclosing_nodes(translation.scope)
    reasons: dict[str, str] = {}
    for error in errors:
        why = why_inexpressible(error.op) if isinstance(error, UnknownOpError) else ""
        for name in filter(None, (error.node, enclosing.get(error))):
            reasons.setdefault(name, f"{why}." if why else error.cause)
    with contextlib.suppress(ConversionError):  # a malformed graph has no cut, and its first error says more
        if refused := _refused(translation, {error: enclosing.get(error, error.node or "") for error in errors}):
            return _searched(translation, refused)._replace(reasons=reasons)
    return Refusal(reasons, None)


def _refused(translation: Translation, errors: dict[ConversionError, str]) -> set[str]:
    """An input that lacks a shape needs no cut."""
    fed = {ref.node for ref in translation.feeds if ref.node not in translation.scope.translated}
    return {name for error, name in errors.items() if isinstance(error, UnsupportedError)} - fed


def _searched(translation: Translation, refused: set[str]) -> Refusal:
    outputs = [output.ref for output in translation.outputs]
    for _ in range(_MAX_ROUNDS):
        search, failed = CutSearch(translation.scope, outputs, refused), list[Outcome]()
        parts = search.parts()
        for part in (part for part in parts if search.share(part.lost) <= _MOST_LEFT_OUT):
            if not (outcome := try_part(translation, part)).errors:
                cut = _cut(translation, search, part, outcome)
                return Refusal({}, cut, (), _cut_advice(translation, cut))
            failed.append(outcome)
        if not failed:
            return _without_cut(translation, search, parts)
        if not (hidden := _refused(translation, failed[0].errors) - refused):
            break
        refused = refused | hidden
    return Refusal({}, None)


def _cut_advice(translation: Translation, cut: Cut) -> str:
    is_unnamed = cut.specs and any(x.spec.shape is not None and not x.spec.name for x in translation.inputs)
    start = "Leave out --input_shape, and convert" if is_unnamed else "Convert"
    return f"{start} the rest with: {cut.flags}\n{cut.sentence}"


def _without_cut(translation: Translation, search: CutSearch, parts: Sequence[Part]) -> Refusal:
    advice = "No cut keeps the network: "
    advice += f"the best would leave out {_loss(search, parts[0])}." if parts else "nothing would be left."
    tried = [(part, try_part(translation, part)) for part in search.halves()]
    if not tried or any(outcome.errors for _, outcome in tried):
        return Refusal({}, None, (), advice)
    halves = [_cut(translation, search, part, outcome) for part, outcome in tried]
    lines = [advice, "It converts as two halves, if your application computes what lies between them:"]
    lines += [f"  {half.flags}" for half in halves]
    return Refusal({}, None, halves, "\n".join([*lines, *_assumptions(tried[1][1])]))


def _cut(translation: Translation, search: CutSearch, part: Part, outcome: Outcome) -> Cut:
    stops = {*part.inputs, *translation.feeds}
    reached = upstream(search.graph, part.outputs, stops.__contains__)
    # f32 goes without saying, unless the graph is silent too.
    specs = [x._replace(dtype=None) if x.dtype == f32 and x.name not in outcome.assumed else x for x in outcome.specs]
    given = [x for x in translation.inputs if any(item is not None for item in x.spec[1:]) or x.spec.name]
    if specs or any(x.ref not in reached for x in given):
        specs[:0] = [x.spec._replace(name=x.spec.name or x.names[0]) for x in given if x.ref in reached]
    keys = {output.ref: output.names[0] for output in translation.outputs}
    changed, name_of = part.outputs != list(keys), search.graph.tensor_name
    # Without a signature, the default outputs are only those that the new inputs lead to.
    is_listed = changed or (len(keys) > 1 and not translation.model.outputs)
    names = [keys.get(ref, name_of(ref)) for ref in part.outputs] if is_listed else []
    items = {"--input": list(map(input_text, specs)), "--output": names}
    flags = shell_line([word for flag, texts in items.items() if texts for word in (flag, ",".join(texts))])

    nodes = with_bodies((node for name, node in search.nodes.items() if name not in part.nodes), search.graph.library)
    left_out = {node.name for node in nodes if search.graph.nodes.get(node.name) is node}
    left_out |= {ref.node for ref in translation.feeds} - {ref.node for ref in reached}
    missing = [*map(name_of, part.inputs), *(name for ref, name in keys.items() if ref not in part.outputs)]
    shown = ", ".join(map(repr, missing[:4])) + (f" and {len(missing) - 4} more" if missing[4:] else "")
    sentence = f"This leaves out {_loss(search, part)}: your application must compute {shown}."
    share = part.lost.parameters / max(search.total.parameters, 1)
    sentence = " ".join([sentence, *_assumptions(outcome)])
    return Cut(part.inputs, part.outputs if changed else [], frozenset(left_out), share, flags, sentence, specs, names)


def _assumptions(outcome: Outcome) -> list[str]:
    names = " and ".join(map(repr, outcome.assumed))
    return [f"The graph does not tell the shape of {names}, so check the one given here."] if names else []


def _loss(search: CutSearch, part: Part) -> str:
    lost, total = part.lost, search.total
    if not total.parameters:
        return f"{len(search.nodes) - len(part.nodes)} of the {len(search.nodes)} nodes"
    percent = 100 * lost.parameters / total.parameters
    share = "under 1%" if percent < 1 else "over 99%" if 99 < percent < 100 else f"{percent:.0f}%"
    layers = f" and {lost.layers} of the {total.layers} layers" if lost.layers else ""
    return f"{share if percent else 'none'} of the parameters{layers}"
