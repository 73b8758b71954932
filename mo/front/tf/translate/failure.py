"""Nodes that could not be translated.

A failure travels down the graph in place of a value, and matters only if it reaches an output. So dead code may hold
anything, and one run finds every unsupported op.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from mo.errors import ConversionError, UnsupportedError, printable

_INEXPRESSIBLE = {
    r"Fingerprint|RaggedCross": "of the hashes, only StringToHashBucket and SparseCross ops are converted",
    r"Decode(Jpeg|Png|Image|Wav)": "IR can take the decoded data only for an input that is just decoded, in full",
    r"Parse\w*Example(V2)?": "IR can take the features only of an input that is parsed outside loops and branches",
    r"(De|En)code(AndCrop)?(Jpeg|Png|Gif|Bmp|WebP|Image)\w*|ExtractJpegShape": "IR cannot decode or encode images",
    r"EncodeWav": "IR cannot encode audio",
    r"ParseExampleDataset\w*|ParseTensor|Decode(CSV|JSONExample|ProtoV2|\w*Raw|Compressed)": "IR cannot parse records",
    r"(Eager)?PyFunc\w*": "it calls Python code, which is not in the model",
    r"ReadFile": "IR cannot read files",
    r"String\w+|UnicodeScript|(De|En)codeBase64": "IR cannot process text",
}


def why_inexpressible(op: str | None) -> str:
    """Why no extractor could be written for an op that has none, if that is so."""
    return next((why for pattern, why in _INEXPRESSIBLE.items() if re.fullmatch(pattern, op or "")), "")


class UnknownOpError(UnsupportedError):
    """No extractor knows the node's op."""

    def __init__(self) -> None:
        super().__init__("the op is not supported.")


class Failure:
    def __init__(self, error: ConversionError | None, inherited: Sequence[Failure] = ()) -> None:
        self.error, self.inherited = error, inherited


def causes(failures: Iterable[Failure]) -> list[ConversionError]:
    """The errors behind these failures, upstream ones first."""
    errors: list[ConversionError] = []
    seen: set[Failure] = set()
    stack = [(failure, False) for failure in reversed(list(failures))]
    while stack:
        failure, expanded = stack.pop()
        if expanded:
            errors += [failure.error] if failure.error else []
        elif failure not in seen:
            seen.add(failure)
            stack += [(failure, True), *((parent, False) for parent in reversed(failure.inherited))]
    return errors


def first_known_op_error(errors: Iterable[ConversionError]) -> ConversionError | None:
    return next((error for error in errors if not isinstance(error, UnknownOpError)), None)


def refusal(failures: Iterable[Failure], cut_advice: str = "") -> ConversionError:
    """One error for the user: every unsupported op, and the first error of another kind.

    `cut_advice` says how to cut the refused nodes off, or that no cut will do.
    """
    errors = causes(failures)
    unknown: dict[str, list[str]] = {}
    for error in errors:
        if isinstance(error, UnknownOpError):
            unknown.setdefault(error.op or "", []).append(error.node or "")
    other = first_known_op_error(errors)
    if not unknown:
        assert other is not None
        return other
    lines = [f"The model has {len(unknown)} unsupported op{'s' if len(unknown) > 1 else ''}:"]
    for op, nodes in sorted(unknown.items()):
        lines.append(f"  {printable(op)}: node {nodes[0]!r}" + (f" and {len(nodes) - 1} more" if nodes[1:] else ""))
        if why := why_inexpressible(op):
            lines[-1] += f" ({why})"
    way_out = cut_advice or "Cut them off with --input (after them) or --output (before them)."
    if not all(map(why_inexpressible, unknown)):
        way_out += "\nTo convert the whole model, add extractors with --extensions."
    return UnsupportedError("\n".join(lines), f"{way_out}\nAlso: {other}" if other else way_out)
