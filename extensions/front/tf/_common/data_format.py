"""Where TensorFlow keeps the channels of an image, and how it specifies a kernel's strides and padding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

_CHANNELS_FIRST = ("NCHW", "NCDHW", "CHANNELS_FIRST")
_CHANNELS_LAST = ("NHWC", "NDHWC", "CHANNELS_LAST")
_AUTO_PADS = {"SAME": "same_upper", "VALID": "valid", "EXPLICIT": "explicit"}


class Padding(NamedTuple):
    begin: tuple[int, ...]
    end: tuple[int, ...]
    auto_pad: str


class DataFormat(NamedTuple):
    rank: int
    channels_first: bool = False

    @classmethod
    def of(cls, node: SourceNode, rank: int | None = None) -> DataFormat:
        """The rank defaults to that of the op's name: 5 for the likes of Conv3D, and otherwise 4."""
        name = node.text("data_format", "NHWC")
        if name not in _CHANNELS_FIRST + _CHANNELS_LAST:
            raise UnsupportedError(f"the data format {name!r} is not supported.", "Export the model as NHWC or NCHW.")
        return cls((5 if "3D" in node.op else 4) if rank is None else rank, name in _CHANNELS_FIRST)

    @property
    def channel_axis(self) -> int:
        return 1 if self.channels_first else self.rank - 1

    @property
    def spatial_axes(self) -> list[int]:
        return [axis for axis in range(1, self.rank) if axis != self.channel_axis]

    def to_channels_first(self, b: Builder, x: Value) -> Value:
        x.expect_rank(self.rank)
        return b.move_axis(x, self.channel_axis, 1)

    def from_channels_first(self, b: Builder, x: Value) -> Value:
        return b.move_axis(x, 1, self.channel_axis)

    def per_channel(self, b: Builder, vector: Value) -> Value:
        """A vector with an entry for each channel, shaped to broadcast against the data."""
        vector.expect_rank(1, "an operand with an entry for each channel")
        return b.unsqueeze(vector, range(1, self.rank - self.channel_axis))

    def spatial(self, numbers: Sequence[int], what: str, neutral: int = 1) -> tuple[int, ...]:
        """The spatial entries of a list that has one for each axis. The others must be `neutral`."""
        if len(numbers) != self.rank or min(numbers) < neutral:
            raise ModelError(f"{what} must be {self.rank} numbers of at least {neutral}, but is {list(numbers)}.")
        if numbers[0] != neutral or numbers[self.channel_axis] != neutral:
            raise UnsupportedError(f"{what} must be {neutral} for the batch and the channels, but is {list(numbers)}.")
        return tuple(numbers[axis] for axis in self.spatial_axes)

    def spatial_attr(self, node: SourceNode, name: str) -> tuple[int, ...]:
        return self.spatial(node.ints(name), repr(name))

    def padding(self, node: SourceNode) -> Padding:
        name = node.text("padding")
        if name not in _AUTO_PADS:
            raise ModelError(f"the padding {name!r} is not one of {', '.join(_AUTO_PADS)}.")
        pairs = node.ints("explicit_paddings") if name == "EXPLICIT" else (0, 0) * self.rank
        begin, end = (self.spatial(pairs[side::2], "each side of 'explicit_paddings'", 0) for side in (0, 1))
        return Padding(begin, end, _AUTO_PADS[name])
