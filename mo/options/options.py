"""The options of one conversion."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from mo.errors import OptionError
from mo.ir.types import DType, Shape
from mo.options.detection import Detection
from mo.options.layout import Layout
from mo.options.transforms import Transform
from mo.target import Target


class InputCutInfo(NamedTuple):
    """One input, for `convert_model(input=...)`. None leaves that part to the model."""

    name: str | None = None
    shape: Any = None
    type: Any = None
    value: Any = None


class LayoutMap(NamedTuple):
    """The model's order of axes and the IR's, for `convert_model(layout=...)`."""

    source_layout: Any = None
    target_layout: Any = None


class InputSpec(NamedTuple):
    """One entry of --input. None leaves that part to the model."""

    name: str
    shape: Shape | None = None
    dtype: DType | None = None
    value: Any = None  # freezes the tensor: a Python scalar, a string, a list or an array


class ChannelValues(NamedTuple):
    """One entry of --mean_values or --scale_values. Without a name, its position picks the input."""

    name: str | None
    numbers: tuple[float, ...]


class LayoutSpec(NamedTuple):
    """The layouts of one port. Without a name, its position picks the input."""

    name: str | None
    source: Layout | None
    target: Layout | None


class NewName(NamedTuple):
    """One entry of --input_names or --output_names. Without an old name, its position picks the port."""

    old: str | None
    new: str


def answers_to(names: Sequence[str], name: str) -> bool:
    """Whether `name` is one of a port's `names`, with or without `:0`."""
    return name.removesuffix(":0") in [known.removesuffix(":0") for known in names]


class Options(NamedTuple):
    input_model: Any  # a path, or a live object
    inputs: tuple[InputSpec, ...] = ()
    outputs: tuple[str, ...] = ()
    compress_to_fp16: bool = False
    input_checkpoint: str | None = None
    saved_model_tags: tuple[str, ...] | None = None
    signature: str | None = None
    input_shapes: tuple[Shape, ...] = ()  # --input_shape without --input: for the model's own inputs, in order
    frozen: tuple[InputSpec, ...] = ()  # --freeze_placeholder_with_value
    batch: int | None = None
    static_shape: bool = False
    target: Target = Target()
    extensions: tuple[Any, ...] = ()  # paths, modules, extractors or rules
    optimize: bool = True  # off only in tests, which compare the graph before and after the passes
    input_types: tuple[DType | None, ...] = ()  # types given without names: for the model's own inputs, in order
    mean_values: tuple[ChannelValues, ...] = ()
    scale_values: tuple[ChannelValues, ...] = ()
    scale: float | None = None
    reverse_input_channels: bool = False
    layouts: tuple[LayoutSpec, ...] = ()
    legacy_frontend: bool = False
    example_input: Any = None  # arrays or TensorSpecs to trace a live model with
    notes: tuple[str, ...] = ()  # about the flags themselves, for the user
    parameters: tuple[tuple[str, str], ...] = ()  # the flags as text, for the IR's rt_info
    input_names: tuple[NewName, ...] = ()
    output_names: tuple[NewName, ...] = ()
    op_libraries: tuple[str, ...] = ()  # loaded only where TensorFlow runs the source model
    detection: Detection | None = None
    pipeline_config: str | None = None
    transforms: tuple[Transform, ...] = ()

    def refuse_transforms(self) -> None:
        """For the tools that compare the result with TensorFlow's."""
        if self.transforms:
            cause = "TensorFlow keeps no such state as --transform adds, so the results cannot be compared."
            raise OptionError(cause, "Leave out --transform here, and add it when you convert.")

    def batch_axis(self, names: Sequence[str], rank: int, position: int | None = None) -> int | None:
        """The axis that --batch sets in an input: 0 without a layout, and None if its layout has no N.

        `position` is its place among the IR's inputs, which layouts without names go by.
        """
        specs = [spec for spec in self.layouts if spec.name is None or answers_to(names, spec.name)]
        if specs and specs[0].name is None:
            listed = [spec.name for spec in self.inputs if spec.value is None]
            if position is None and listed:
                position = next((n for n, name in enumerate(listed) if answers_to(names, name)), len(specs))
            specs = specs if position is None else specs[position : position + 1]
        layouts = [spec.source or spec.target for spec in specs]
        axes = {layout.axis("N", rank) if layout else 0 for layout in layouts} or {0}
        if len(axes) > 1:
            raise OptionError("--batch cannot tell which layout is whose.", "Name them: --layout 'a(nhwc),b(cn)'.")
        return axes.pop()
