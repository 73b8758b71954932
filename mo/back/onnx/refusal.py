"""One error for all the nodes that have no exact form in ONNX."""

from __future__ import annotations

from collections.abc import Mapping

from mo.errors import ConversionError, UnsupportedError


class OnnxRefusal(UnsupportedError):
    def __init__(self, errors: Mapping[ConversionError, str]) -> None:
        """Each error comes with its node, or with the outermost loop or branch around that."""
        self.errors, nodes = errors, dict[str, list[str | None]]()
        for cause, node in dict.fromkeys((error.cause, error.node) for error in errors):
            nodes.setdefault(cause, []).append(node)
        first, count = next(iter(errors)), len({error.node for error in errors})
        way_out = "\n".join(dict.fromkeys(error.way_out for error in errors if error.way_out))
        if count == len(nodes) == 1:
            super().__init__(first.cause, way_out)
            self.node, self.op = first.node, first.op
            return
        lines = [f"ONNX cannot express {count} of the model's nodes:"]
        for cause, (node, *others) in nodes.items():
            lines.append(f"  Node {node!r}{f' and {len(others)} more' if others else ''}: {cause}")
        super().__init__("\n".join(lines), way_out)

    def __reduce__(self) -> tuple[type[OnnxRefusal], tuple[Mapping[ConversionError, str]], dict[str, object]]:
        return type(self), (self.errors,), vars(self)
