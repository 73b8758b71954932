"""Inputs to run a model on: seeded ones that are valid for their use, or the user's files."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mo.convert import convert
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import DType, boolean, is_float, static, string
from mo.ir.value import Value
from mo.model import Model
from mo.ops.control import If, Loop
from mo.ops.convolution import Convolution
from mo.ops.random import RandomUniform
from mo.options import Options
from mo.tools.inputs.composites import consistent_parts
from mo.tools.inputs.files import read_given
from mo.tools.inputs.limits import refuse_huge
from mo.tools.inputs.ranges import POSITIVE_PORTS, SCALED, Ranges, Shapes, input_ranges, positive_part
from mo.tools.inputs.shapes import workable_shapes
from mo.tools.lite_tensors import Grid, LiteTensors, is_lite

Use = tuple[Op, int]

# Ops whose outputs hold the elements of their first operand, or of any.
_MOVING_FIRST = {"Convert", "Reshape", "Squeeze", "Unsqueeze", "Transpose", "Slice", "Split", "VariadicSplit", "Gather"}
_MOVING_FIRST |= {"Broadcast", "Tile", "Pad", "Clamp", "ReduceMax", "ReduceMin"}
_MOVING_ANY = {"Concat", "Select", "Maximum", "Minimum"}
_SHAPE_PORTS = {("Broadcast", 1), ("Tile", 1), ("Range", 1), ("OneHot", 1), ("RandomUniform", 0), ("Loop", 0)}
_LENGTH_PORTS = {
    ("LSTMSequence", 3),
    ("GRUSequence", 2),
    ("RNNSequence", 2),
    ("CTCLoss", 1),
}  # of the first operand's axis 1
_COMPARISONS = ("Less", "LessEqual", "Greater", "GreaterEqual")
_FEW = 4  # an input with no more elements than this is a setting, not data
_MASK_RANGE = 2  # integers that are expected to be no larger are a mask, as in `mask - 1`
_WORDS = [b"the", b"a", b"one", b"two", b"red", b"cat"]


def seeded_inputs(
    model: Model,
    seed: int = 0,
    given: Mapping[str, np.ndarray] | None = None,
    options: Options | None = None,
    extent: int | None = None,
) -> dict[str, np.ndarray]:
    """A value for each input, by name. Those that are `given` are kept, and the others' shapes suit them.

    `options` are those that the model was converted with, if it has a source. `extent` is the first guess for the
    dynamic dimensions.
    """
    graph, ports, given = model._target_graph, model.inputs, given or {}
    if all(port.name in given for port in ports):
        return {port.name: given[port.name] for port in ports}
    chosen = {n: given[port.name].shape for n, port in enumerate(ports) if port.name in given}
    shapes = workable_shapes(graph, chosen, extent)
    refuse_huge(
        {port.name: static(shapes[x]) for port, x in zip(ports, graph.inputs, strict=True) if port.name not in given}
    )
    feed, expected = {}, _expected_ranges(graph, shapes, options)
    grids = _input_grids(model, options)
    for position, (port, value) in enumerate(zip(ports, graph.inputs, strict=True)):
        random = np.random.default_rng([seed, position])
        if port.name in given:
            feed[port.name] = given[port.name]
        elif grid := grids.get(position):
            feed[port.name] = _on_grid(random, grid, value.dtype, static(shapes[value]))
        else:
            feed[port.name] = _sample(random, graph, port.name, value, shapes, expected[position])
    return feed | consistent_parts({port.name: port.shape for port in ports}, feed, given)


def read_inputs(
    paths: Sequence[str | os.PathLike[str]], model: Model, seed: int = 0, options: Options | None = None
) -> list[dict[str, np.ndarray]]:
    """A feed for each data set in the files, each of which is `FILE` or `NAME=FILE`. What they lack is seeded."""
    feeds = read_given(paths, model, options)
    return [seeded_inputs(model, seed + n, given, options) for n, given in enumerate(feeds)]


def _input_grids(model: Model, options: Options | None) -> dict[int, Grid | None]:
    """By position. With a mean or a scale, an input has another range than the source's."""
    if not options or not model._preprocessing or not is_lite(model):
        return {}
    source, inputs = (
        LiteTensors(options),
        zip(model._target_graph.parameters, model._preprocessing.inputs, strict=False),
    )
    return {n: source.input_grid(op.origin) for n, (op, x) in enumerate(inputs) if x.mean is None and x.scale is None}


def _on_grid(random: np.random.Generator, grid: Grid, dtype: DType, shape: tuple[int, ...]) -> np.ndarray:
    """From the whole range, which is what the model was calibrated for."""
    if is_float(dtype):
        return _cast(random.uniform(*grid.real_range, shape), dtype)
    limits = np.iinfo(grid.type)
    return _cast(random.integers(limits.min, limits.max, shape, endpoint=True), dtype)


def _expected_ranges(graph: Graph, shapes: Shapes, options: Options | None) -> list[Ranges | None]:
    """For each input. Fusion hides an input's scale in a Convolution's weights, so those models are read unfused."""
    if options and options.optimize and any(isinstance(op, Convolution) for body in graph.nested() for op in body):
        fixed = {n: static(shapes[x]) for n, x in enumerate(graph.inputs)}
        graph = convert(options._replace(optimize=False)).graph
        shapes = workable_shapes(graph, fixed)
    return list(map(input_ranges(graph, shapes).get, graph.inputs))


def _sample(
    random: np.random.Generator, graph: Graph, name: str, x: Value, shapes: Shapes, expected: Ranges | None
) -> np.ndarray:
    shape, uses = static(shapes[x]), list(_uses(x))
    if x.dtype == string:
        return np.array(np.array(_WORDS, object)[random.integers(len(_WORDS), size=shape)], object)
    if x.dtype == boolean:
        return _mask(random, shape).astype(bool) if shape else np.array(False)
    ranges = [found for use in uses if (found := _integer_range(use, shapes))]
    if target := next((op for op, port in x.uses if (op.type_name, port) == ("Reshape", 1)), None):
        count = math.prod(_dimension(target.inputs[0], axis, shapes) for axis in range(target.inputs[0].rank))
        return np.array([*[1] * math.prod(shape), count][1:], x.dtype).reshape(shape)
    if ranges:
        maximum = min(*(high for _, high in ranges), 2048 if is_float(x.dtype) else np.iinfo(x.dtype).max)
        minimum = min(max(low for low, _ in ranges), maximum)
        return np.asarray(random.integers(minimum, maximum + 1, shape)).astype(x.dtype)
    positive = any((op.type_name, port) in POSITIVE_PORTS for op, port in uses)
    if expected is not None and positive:
        expected = positive_part(expected)
    if is_float(x.dtype):
        return _cast(_floats(random, graph, name, shape, positive, expected), x.dtype)
    if expected is not None and max(-expected["low"].min(), expected["high"].max()) > _MASK_RANGE:
        return _cast(np.rint(_within(random, expected, random.uniform(0.05 * positive, 1, shape))), x.dtype)
    if x.rank > 2 or x.dtype.itemsize == 1:  # pixels
        return np.asarray(random.integers(positive, min(255, np.iinfo(x.dtype).max) + 1, shape)).astype(x.dtype)
    return (np.ones(shape) if positive or x.rank < 2 else _mask(random, shape)).astype(x.dtype)


def _floats(
    random: np.random.Generator,
    graph: Graph,
    name: str,
    shape: tuple[int, ...],
    positive: bool,
    expected: Ranges | None,
) -> np.ndarray:
    is_rate = not shape and ("keep" in name.lower() or "drop" in name.lower())
    if is_rate and any(isinstance(op, RandomUniform) for body in graph.nested() for op in body):
        return np.array(float("keep" in name.lower()))  # no dropout, because each runtime draws other random numbers
    if math.prod(shape) <= _FEW and len(shape) < 2:  # most are probabilities, thresholds or factors
        usual = random.uniform(0.5, 0.9, shape)
    else:
        usual = random.uniform(0.05 if positive else 0 if len(shape) > 3 else -1, 1, shape)
    return usual if expected is None else _within(random, expected, usual)


def _within(random: np.random.Generator, expected: Ranges, usual: np.ndarray) -> np.ndarray:
    """Where the model gives only a scale, the `usual` values are scaled, so that an image stays positive."""
    low, high = expected["low"], expected["high"]
    scaled = usual * np.where(high > 0, high, low)
    return np.where(expected["evidence"] > SCALED, random.uniform(low, high, usual.shape), scaled)


def _cast(values: np.ndarray, dtype: DType) -> np.ndarray:
    """Saturates, because a range may reach beyond what the type holds."""
    if is_float(dtype):
        maximum = float(np.finfo(dtype if dtype.kind == "f" else np.float32).max)
        return np.asarray(np.clip(values, -maximum, maximum)).astype(dtype)
    limits = np.iinfo(dtype)
    return np.asarray(np.clip(values, limits.min, min(limits.max, 2**53))).astype(dtype)


def _mask(random: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Rows of ones and then zeros, as padding leaves them."""
    return np.arange(shape[-1]) < random.integers((shape[-1] + 1) // 2, shape[-1] + 1, (*shape[:-1], 1))


def _uses(x: Value) -> Iterator[Use]:
    """The consumers of the elements of `x`, through data-movement ops, and inside bodies too."""
    pending, seen = [x], {x}
    for value in pending:
        for op, port in value.uses:
            yield op, port
            successors: Sequence[Value] = ()
            if op.type_name in _MOVING_ANY or (op.type_name in _MOVING_FIRST and port == 0):
                successors = () if (op.type_name, port) == ("Select", 0) else op.outputs
            elif isinstance(op, If | Loop) and (operand := port - (len(op.inputs) - len(op.operands))) >= 0:
                successors = [body.inputs[operand] for body in op.bodies()]
            pending += [later for later in successors if later not in seen]
            seen.update(successors)


def _dimension(x: Value, axis: int, shapes: Shapes) -> int:
    """A dynamic dimension counts as 1, which keeps any index in range."""
    size = shapes.get(x, x.shape)[axis]
    return size if isinstance(size, int) else 1


def _integer_range(use: Use, shapes: Shapes) -> tuple[int, int] | None:
    """The minimum and maximum that this use allows, if it takes an index, a length or a dimension."""
    op, port = use
    first, key = op.inputs[0], (op.type_name, port)
    if key in (("Gather", 1), ("ScatterUpdate", 1)):
        axes = op.inputs[-1].ints or range(first.rank)
        return 0, max(min(_dimension(first, axis, shapes) for axis in axes) - 1, 0)
    if key in (("GatherND", 1), ("ScatterNDUpdate", 1)):
        start = getattr(op, "batch_dims", 0)
        axes = range(start, start + _dimension(op.inputs[1], -1, shapes))
        return 0, max(min((_dimension(first, axis, shapes) for axis in axes), default=1) - 1, 0)
    if key == ("OneHot", 0):
        return 0, max(int(op.inputs[1].scalar or 1) - 1, 0)
    if key in _LENGTH_PORTS:
        return 1, _dimension(first, 1, shapes)
    if key == ("TopK", 1):
        return 1, _dimension(first, op.attributes()["axis"], shapes)
    if key == ("Interpolate", 1):
        return 16, 32
    if op.type_name in _COMPARISONS and (positions := _counting(op.inputs[1 - port])):
        return 1, _dimension(positions, 0, shapes)
    return (2, 4) if key in _SHAPE_PORTS else None


def _counting(x: Value) -> Value | None:
    """The 0, 1, 2... behind `x`. What is compared with it is a length."""
    while x.producer.type_name in ("Convert", "Reshape", "Unsqueeze"):
        x = x.producer.inputs[0]
    counts = x.rank == 1 and len(x.ints or ()) > 1 and x.ints == tuple(range(len(x.ints or ())))
    return x if counts or x.producer.type_name == "Range" else None
