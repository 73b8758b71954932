"""Which constants are stored as FP16: large weights, where the error stays in proportion."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from mo.back.compression.half import to_half
from mo.back.compression.sensitivity import LARGE_OFFSET, bias_of, sensitive_constants
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import Region, Tensor
from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops.movement import Gather
from mo.ops.shape import ShapeOf

_MOST_KEPT_ELEMENTS = 1024  # halving fewer saves little more than the Convert layer costs
_FP32_SHARE = 0.018  # of the elements, which makes the .bin that much larger than one of FP16 alone
_NARROWEST_EMBEDDING = 8  # a narrower table holds data, such as anchors or coordinates
_INFINITY_BITS = 0x7C00
_LEAST_PRECISE_BITS = 64  # FP16's steps below this (3.8e-6) are more than 1% of the value
_SAMPLES_PER_BLOCK = 1024


class WeightUse(NamedTuple):
    """What the consumers of a weight tensor tell of it."""

    channels: tuple[int, ...] | None  # the axes of the output channels; None if the consumers disagree
    bias: float  # the root mean square of what is added to the result

    def check(self, tensor: Tensor) -> ValueCheck:
        return ValueCheck(tensor, self)


def large_weights(graphs: Sequence[Graph]) -> dict[Op, WeightUse]:
    """The large FP32 constants that only convolutions, MatMuls, embeddings and recurrent layers consume."""
    constants = (op for graph in graphs for op in graph if not op.inputs and _is_large(op.output))
    return {op: use for op in constants if (use := _weight_use(op.output))}


def compressible(graphs: Sequence[Graph]) -> dict[Op, WeightUse]:
    """The large weights whose rounding nothing magnifies. Their own values may still keep them FP32: see ValueCheck."""
    weights = large_weights(graphs)
    sensitive = sensitive_constants(graphs) if weights else ()
    candidates = {op: use for op, use in weights.items() if op not in sensitive}
    for op in _cheap_early_weights(graphs, candidates) if candidates else ():
        del candidates[op]
    return candidates


def _cheap_early_weights(graphs: Sequence[Graph], candidates: Container[Op]) -> list[Op]:
    """Every later layer can magnify an early one's rounding, and early layers are small. So they get what is left of
    `_FP32_SHARE`, which cuts the error of a deep convolutional network about sixfold."""
    operands = (x for graph in graphs for op in graph.ordered() for x in op.inputs)
    sizes = {x.producer: x.tensor.size for x in operands if x.tensor is not None and x.dtype == f32}
    in_order = [op for op in sizes if op in candidates]
    total = sum(sizes.values())
    budget, chosen = _FP32_SHARE * total - (total - sum(sizes[op] for op in in_order)), []
    for _, op in sorted(enumerate(in_order, 1), key=lambda pair: sizes[pair[1]] * pair[0] ** 2):
        if sizes[op] <= budget:
            budget -= sizes[op]
            chosen.append(op)
    return chosen


def _is_large(value: Value) -> bool:
    return value.dtype == f32 and value.tensor is not None and value.tensor.size > _MOST_KEPT_ELEMENTS


def _weight_use(value: Value) -> WeightUse | None:
    uses = [(op, port) for op, port in value.uses if not isinstance(op, ShapeOf)]
    channels = {op.weight_axes(port) for op, port in uses}
    if not uses or None in channels or any(_is_narrow_table(op) for op, _ in uses):
        return None
    biases = [bias for op, _ in uses if (bias := bias_of(op)) is not None]
    return WeightUse(channels.pop() if len(channels) == 1 else None, max(map(_root_mean_square, biases), default=0))


def _is_narrow_table(op: Op) -> bool:
    table = op.x.tensor if isinstance(op, Gather) else None
    return isinstance(op, Gather) and table is not None and table.size < _NARROWEST_EMBEDDING * table.shape[op.along()]


def _root_mean_square(array: np.ndarray) -> float:
    return math.sqrt(np.square(array).mean())


def fits(tensor: Tensor, use: WeightUse) -> bool:
    """Whether FP16 suits the values, for a writer that must know before it writes them."""
    check = use.check(tensor)
    for region in tensor.blocks():
        check.cast(tensor.read(region), region)
    tensor.release()
    return check.is_fit()


class ValueCheck:
    """Watches weights being cast, block by block, for values that FP16 would ruin.

    Overflow always matters. A tiny value matters unless it is one weight among larger ones of the same channel.
    """

    def __init__(self, tensor: Tensor, use: WeightUse) -> None:
        self.channels, self.bias = use
        self.others = tuple(axis for axis in range(len(tensor.shape)) if axis not in (self.channels or ()))
        self.fan_in = math.prod(tensor.shape[axis] for axis in self.others)
        self.out_of_range = False
        shape = [tensor.shape[axis] for axis in self.channels or ()]
        self.tiny, self.sizeable = np.zeros(shape, bool), np.zeros(shape, bool)
        self.moments: list[tuple[float, float]] = []  # the mean and the mean square of each block

    def cast(self, block: np.ndarray, region: Region) -> np.ndarray:
        """Safe on several threads, because flags are only ever raised."""
        half = to_half(block)
        magnitudes = half.view(np.uint16) & np.uint16(0x7FFF)
        if self.channels is not None:
            magnitudes = magnitudes.max(self.others)
        if magnitudes.max() >= _INFINITY_BITS and (np.isinf(half) & np.isfinite(block)).any():
            self.out_of_range = True
        small = magnitudes < _LEAST_PRECISE_BITS
        if self.channels is not None:
            place = tuple(region[axis] for axis in self.channels)
            self.sizeable[place][~small] = True
            if small.any():
                self.tiny[place][small & (half != block).any(self.others)] = True
        elif small.any() and (small & (half != block)).any():
            self.out_of_range = True
        sample = half.ravel("K")[:: half.size // _SAMPLES_PER_BLOCK | 1].astype(np.float64)
        if (sample := sample[np.isfinite(sample)]).size:
            self.moments.append((sample.mean(), np.square(sample).mean()))
        return half

    def is_fit(self) -> bool:
        if self.out_of_range or (self.tiny & ~self.sizeable).any() or not self.moments:
            return False
        mean, square = (math.fsum(column) / len(column) for column in zip(*self.moments, strict=True))
        # What tells such weights apart is in the digits that FP16 drops.
        clustered = mean**2 > LARGE_OFFSET**2 * (square - mean**2)
        # A bias far above what inputs of about 1 would give is there to cancel an offset in those inputs.
        cancelled = self.bias**2 > LARGE_OFFSET**2 * self.fan_in * square > 0
        return not (clustered or cancelled)
