"""A random program, grown one step at a time while TensorFlow computes it eagerly on two feeds.

Rounding never decides a result. Inputs and weights lie on a coarse grid, so that sums and products of them are the
same in any order: such a tensor is `exact`, and only exact tensors may reach a discontinuous op. The others are kept
small, and pass only through functions of modest slope.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import tensorflow as tf

FLOATS = ("float32",) * 7 + ("float64",)
INTEGERS = ("int32", "int32", "int64")
NUMBERS = FLOATS + INTEGERS
ANY = NUMBERS * 2 + ("bool", "bool", "float16", "uint8", "int8", "int16")
RANKS = range(6)

GRID, LARGEST_FLOAT, LARGEST_INTEGER, MOST_ELEMENTS = 256, 64, 4096, 6000


class RejectedError(Exception):
    """The step does not suit its operands, and another is drawn."""


def require(condition):
    if not condition:
        raise RejectedError


class Tensor:
    """A value of the program, with what TensorFlow makes of it in each feed."""

    def __init__(self, samples, exact):
        self.samples, self.exact = samples, exact
        self.tolerances = None  # for each element in each feed, where they are known
        self.dtype, self.rank = tf.as_dtype(samples[0].dtype).name, samples[0].ndim
        self.sizes = list(zip(*(sample.shape for sample in samples), strict=True))  # for each axis, in each feed
        self.shape = [first if first == second else None for first, second in self.sizes]

    def least(self, axis):
        return min(self.sizes[axis])

    def fixed(self, axis):
        """The size of an axis, which must be the same in both feeds."""
        require(self.shape[axis])
        return self.shape[axis]


class Step(NamedTuple):
    function: Callable
    operands: tuple[Tensor, ...]
    results: tuple[Tensor, ...]


def as_numpy(tensor):
    """Strings stay objects, because numpy's own string type strips trailing NULs."""
    return np.asarray(tensor.numpy(), object if tensor.dtype == tf.string else None)


def on_grid(array):
    return array.dtype.kind != "f" or not (array.astype(np.float64) * GRID % 1).any()


class Program:
    """Steps in order. The body of a branch or a loop is a program too, which sees the tensors round it."""

    def __init__(self, seed, generators, outer=None):
        self.generators, self.outer, self.steps = generators, outer, []
        self.root = outer.root if outer else self
        self.depth = outer.depth + 1 if outer else 0
        self.tensors = list(outer.tensors) if outer else []
        self.random = outer.random if outer else random.Random(seed)
        if not outer:
            self.noise = np.random.default_rng(seed)
            self.inputs = {}  # the declared shape of each
            self.dynamic, self.allows_empty, self.frames = self.chance(0.7), self.chance(0.1), self.chance(0.5)
            self.reshapeable = self.dynamic
            self.peak = 1.0  # the largest float so far, which rounding errors are in proportion to

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def choice(self, *options):
        return self.random.choice(options)

    def integer(self, low, high):
        require(low <= high)
        return self.random.randint(low, high)

    def integers(self, count, low, high):
        return [self.integer(low, high) for _ in range(count)]

    def axis(self, rank):
        return self.integer(-rank, rank - 1)

    def axes(self, rank, least=0):
        chosen = self.random.sample(range(rank), self.integer(least, rank))
        return [axis - rank * self.chance(0.3) for axis in chosen]

    def array(self, shape, dtype="float32", limit=2):
        """Random values on the grid, with ties and zeros among them."""
        if "float" in dtype:
            return np.asarray(self.root.noise.integers(-4 * limit, 4 * limit + 1, shape) / 4, dtype)
        low, high = (0, 2) if dtype == "bool" else (0 if "uint" in dtype else -9, 10)
        return np.asarray(self.root.noise.integers(low, high, shape), dtype)

    def size(self, low=1, high=5, varies=0.4):
        """The sizes of a new axis in the two feeds."""
        first = self.integer(low, high)
        return first, self.integer(low, high) if self.root.dynamic and self.chance(varies) else first

    def input(self, dtype, sizes):
        return self.given([self.array([size[feed] for size in sizes], dtype) for feed in (0, 1)])

    def given(self, samples):
        """A new input that has these values."""
        tensor = Tensor(list(map(np.asarray, samples)), exact=True)
        self.root.inputs[tensor] = [None if self.root.dynamic and self.chance(0.1) else n for n in tensor.shape]
        return tensor

    def find(self, suits):
        """A tensor that suits, most often the newest."""
        found = [tensor for tensor in self.tensors if suits(tensor)]
        return found and (found[-1] if self.chance(0.75) else self.choice(*found))

    def pick(self, dtypes=ANY, ranks=RANKS, exact=False):
        found = self.find(lambda x: x.dtype in dtypes and x.rank in ranks and (x.exact or not exact))
        if not found:
            found = self.input(self.choice(*dtypes), [self.size() for _ in range(self.choice(*ranks))])
            self.tensors.append(found)
        return found

    def like(self, x, dtype=None, exact=False):
        """Another tensor of the shape of `x`."""
        dtype = dtype or x.dtype
        found = self.find(lambda y: y is not x and (y.dtype, y.sizes) == (dtype, x.sizes) and (y.exact or not exact))
        return found or self.input(dtype, x.sizes)

    def partner(self, x, dtype=None, exact=False):
        """A tensor that broadcasts with `x`."""
        dtype = dtype or x.dtype
        if self.chance(0.4):
            return self.like(x, dtype, exact)
        sizes = [self.size(high=2)] * self.chance(0.1) + x.sizes
        sizes = [size if self.chance(0.6) else (1, 1) for size in sizes[self.integer(0, len(sizes)) :]]
        if self.chance(0.3):
            return self.input(dtype, sizes)
        return self.constant(self.array([first if first == second else 1 for first, second in sizes], dtype))

    def constant(self, array):
        tensor = Tensor([array, array], exact=True)
        self.steps.append(Step(lambda: tf.constant(array), (), (tensor,)))
        return tensor

    def operand(self, value, dtype=None):
        """Sizes, axes or indices: mostly a constant, and sometimes known only at run time."""
        array = np.asarray(value, dtype or self.choice(*INTEGERS))
        if self.chance(0.8):
            return self.constant(array)
        tensor = self.given([array, array])
        self.root.inputs[tensor] = tensor.shape
        return tensor

    def apply(self, function, *operands, rounds=False):
        """Add a step. It `rounds` unless it only moves, compares, adds and multiplies."""
        try:
            runs = [tf.nest.flatten(function(*(tf.constant(x.samples[feed]) for x in operands))) for feed in (0, 1)]
        except (tf.errors.OpError, ValueError) as error:
            raise RejectedError from error
        exact = not rounds and all(x.exact for x in operands)
        results = []
        for pair in zip(*runs, strict=True):
            samples = list(map(as_numpy, pair))
            require(samples[0].ndim == samples[1].ndim)
            for sample in samples:
                self._admit(sample)
            results.append(Tensor(samples, samples[0].dtype.kind != "f" or (exact and all(map(on_grid, samples)))))
        self.steps.append(Step(function, operands, tuple(results)))
        self.tensors += results
        return results[0]

    def _admit(self, array):
        require(array.ndim in RANKS and array.size <= MOST_ELEMENTS and (array.size or self.root.allows_empty))
        if array.dtype == object:
            return
        largest = np.abs(array.astype(np.float64)).max(initial=0)
        require(largest <= (LARGEST_FLOAT if array.dtype.kind == "f" else LARGEST_INTEGER))
        if array.dtype.kind == "f":
            self.root.peak = max(self.root.peak, largest)

    def grow(self, count, generators=None):
        """Draw generators until there are `count` more computed steps."""
        functions, weights = zip(*(generators or self.generators).items(), strict=True)
        goal = self._length() + count
        for _ in range(10 * count):
            steps, tensors = len(self.steps), len(self.tensors)
            try:
                self.random.choices(functions, weights)[0](self)
            except RejectedError:
                del self.steps[steps:], self.tensors[tensors:]
            if self._length() >= goal:
                break

    def _length(self):
        return sum(bool(step.operands) for step in self.steps)

    def computed(self):
        return tuple(x for step in self.steps if step.operands for x in step.results)

    def body(self, *parameters):
        body = type(self)(None, self.generators, self)
        body.tensors += parameters
        return body

    def replay(self, values, wanted):
        """The `wanted` tensors, computed from `values`, eagerly or in the default graph."""
        values = dict(values)
        for step in self.needed(wanted, values)[0]:
            results = tf.nest.flatten(step.function(*(values[x] for x in step.operands)))
            for tensor, result in zip(step.results, results, strict=True):
                if tf.executing_eagerly():  # a later trip of a loop meets other values than the first
                    array = as_numpy(result)
                    self._admit(array)
                    require(array.ndim == tensor.rank and (on_grid(array) or not tensor.exact))
                elif result.shape.rank is None:  # TensorFlow's Python functions need it; this adds no node
                    result.set_shape([None] * tensor.rank)
                values.setdefault(tensor, result)
        return [values[x] for x in wanted]

    def needed(self, wanted, known=()):
        """The steps behind `wanted`, and the tensors that they read but do not compute."""
        missing, steps = dict.fromkeys(wanted), []
        for step in reversed(self.steps):
            if made := [x for x in step.results if x in missing and x not in known]:
                steps.append(step)
                missing = {x: None for x in [*missing, *step.operands] if x not in made}
        return steps[::-1], list(missing)
