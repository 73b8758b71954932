"""Rewrites that steer the CPU plugin to a faster kernel. They are tuning: the answer is right without them."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import is_static
from mo.ir.value import Value
from mo.middle.match.constants import along_channels, with_constant
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution
from mo.ops.elementwise import Add, Binary, Divide, Multiply, Subtract
from mo.ops.movement import Tile
from mo.ops.normalization import MVN
from mo.ops.shape import Transpose

_MOST_COLOR_CHANNELS = 4
_ARITHMETIC = (Add, Subtract, Multiply, Divide)


@workaround(MVN, seen_in="2026.5", tuning=True)
def flatten_layer_norm(b: Builder, op: MVN) -> Value | None:
    """MVN(x, last axis) -> Reshape(MVN(Reshape(x, [-1, channels])))

    The kernel normalises the last axis alone only up to rank 3. Above that, `MVN6Decomposition` splits the op up again.
    """
    if op.x.rank <= 3 or op.axes.ints != (op.x.rank - 1,):
        return None
    rows = b(op.replace(x=b.reshape(op.x, [-1, b.dim(op.x, -1)]), axes=b.ints([1])))
    return b.reshape(rows, b.shape_of(op.x))


@workaround(*_ARITHMETIC, seen_in="2026.5", tuning=True)
def preprocess_by_rows(b: Builder, op: Binary) -> Value | None:
    """Add(image, constant) -> Reshape(Add(Reshape(image, [N, H, W * C]), Tile(constant))), and other arithmetic

    With dynamic shapes an image is shifted and scaled pixel by pixel, which is slow for few channels.
    """
    image = op.output
    channels = image.shape[-1] if image.rank == 4 else None
    if not isinstance(channels, int) or not 0 < channels <= _MOST_COLOR_CHANNELS or is_static(image.shape):
        return None
    if not _only_convolved(image):
        return None
    steps: list[tuple[Op, Value]] = []
    while isinstance(image.producer, _ARITHMETIC) and len(image.uses) == 1:
        if not (operands := with_constant(image.producer)) or not along_channels(operands[1], operands[0], 3):
            break
        steps.insert(0, (image.producer, operands[1]))
        image = operands[0]
    if not steps:
        return None
    width = b.dims(image, [2])
    rows = b.reshape(image, [0, 0, b.mul(width, channels)], special_zero=True)
    for step, constant in steps:
        row = b(Tile(b.broadcast(b.flatten(constant), [channels]), width))
        rows = b(step.with_inputs([rows, row]))
    return b.reshape(rows, b.shape_of(image))


def _only_convolved(image: Value) -> bool:
    match list(image.consumers):
        case [Transpose(_, Value(ints=(0, 3, 1, 2))) as transpose]:
            return all(isinstance(consumer, Convolution) for consumer in transpose.output.consumers)
    return False
