"""Runs a converted model and its reference on the same inputs, and measures the differences."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mo.ir.types import Permutation, inverse, is_float
from mo.middle.lower.linear_quantization import REAL_SUFFIX
from mo.model import Model, Port
from mo.progress import Progress
from mo.tools.check.layers import Probe, Segment, Segments, find_probes
from mo.tools.check.matching import Match, match_outputs, ranked_difference
from mo.tools.check.metrics import BY_PRECISION, Difference, comparable, default_tolerance, difference
from mo.tools.check.runtime import Device, RunError
from mo.tools.check.saved import Arrays, Dump
from mo.tools.check.steps import Grids, default_steps, difference_in_steps
from mo.tools.check.verdict import OPENVINO, SUBJECTS, Measurement, Measurements
from mo.tools.lite_tensors import Grid
from mo.tools.reference.runtimes import Runnable

if TYPE_CHECKING:
    from mo.tools.check.onnx_runtime import OnnxRuntime

_STEPS = 5  # of one run, for the progress display


class Criteria(NamedTuple):
    compare_type: str
    given: float | None
    precision: str
    given_steps: int | None = None

    def tolerance(self, base: float) -> float:
        """`base` is the tolerance of `diff` for the layers' precision."""
        if self.given is not None:
            return self.given
        return default_tolerance(self.compare_type, max(base, BY_PRECISION[self.precision]))

    def difference(
        self, got: np.ndarray, want: np.ndarray, grid: Grid | None, of_one_layer: bool = False
    ) -> Difference:
        if grid is None:
            return difference(got, want, self.compare_type)
        limit = default_steps(grid, of_one_layer) if self.given_steps is None else self.given_steps
        return difference_in_steps(got, want, self.compare_type, grid, limit)


class _Expected(NamedTuple):
    tensor: str
    order: Permutation
    array: np.ndarray
    real_grid: Grid | None = None  # if the IR has the real numbers that these integers stand for

    def in_source_layout(self, value: np.ndarray) -> np.ndarray:
        """The IR's value, in the source's layout and type."""
        value = self.real_grid.quantized(value) if self.real_grid else value
        return value.transpose(self.order) if value.ndim == len(self.order) else value

    def in_ir_layout(self) -> np.ndarray:
        array = self.real_grid.dequantized(self.array) if self.real_grid else self.array
        return array.transpose(inverse(self.order)) if array.ndim == len(self.order) else array


class Layers:
    """The inner tensors of a converted model."""

    def __init__(
        self, model: Model, device: Device | OnnxRuntime, criteria: Criteria, grids: Mapping[str, Grid]
    ) -> None:
        self._criteria, self._grids = criteria, grids
        self.probed = device.probed(model, find_probes(model._target_graph))
        self._probes = self.probed.probes
        self._spans = Segments(model._target_graph, model._compress)
        numbers = {probe.value: n for n, probe in enumerate(self._probes)}
        self.of_outputs = [numbers[value] for value in model._target_graph.outputs]
        self.tensors = list(dict.fromkeys(self._source(name) for probe in self._probes for name, _ in probe.tensors))

    def wanted(self, tensors: Arrays, outputs: Sequence[tuple[str, np.ndarray]]) -> dict[int, list[_Expected]]:
        found = [
            [
                _Expected(source, order, tensors[source], None if source == name else self._grids[source])
                for name, order in probe.tensors
                if (source := self._source(name)) in tensors
            ]
            for probe in self._probes
        ]
        for n, (name, array) in zip(self.of_outputs, outputs, strict=True):
            if all(known.tensor != name for known in found[n]):
                found[n].append(_Expected(name, tuple(range(array.ndim)), array))
        return {n: entries for n, entries in enumerate(found) if entries}

    def replacements(self, wanted: Mapping[int, list[_Expected]]) -> dict[int, np.ndarray]:
        in_ir_layout = {n: entries[-1].in_ir_layout() for n, entries in wanted.items()}
        return {
            n: array
            for n, array in in_ir_layout.items()
            if _has_consumer(self._probes[n]) and self._probes[n].can_be_fed(array)
        }

    def measurements(
        self,
        wanted: Mapping[int, list[_Expected]],
        totals: Sequence[np.ndarray],
        owns: Sequence[np.ndarray] | None,
        fed: Mapping[int, np.ndarray],
    ) -> dict[int, Measurement]:
        segments, measurements = self._spans.up_to(self._probes, wanted, fed), {}
        has_inner = len(wanted) == len(self._probes) or any(self._probes[n].value.producer.inputs for n in fed)
        for n, entries in wanted.items():
            limit = self._criteria.tolerance(segments[n].tolerance)
            # A layer stands for several tensors where no-ops were eliminated, and each of them must match.
            measured = [(entry, self._difference(totals[n], entry)) for entry in entries]
            entry, total = next((pair for pair in measured if pair[1].exceeds(limit)), measured[0])
            own = None if owns is None else self._difference(owns[n], entry, has_inner)
            layer, kind = self.probed.layers[n]
            measurements[n] = Measurement(
                entry.tensor, layer, kind, entry.array.shape, total, own, limit, segments[n], n in fed
            )
        return measurements

    def _source(self, name: str) -> str:
        return source if (source := name.removesuffix(REAL_SUFFIX)) in self._grids else name

    def _difference(self, value: np.ndarray, wanted: _Expected, of_one_layer: bool = False) -> Difference:
        grid = self._grids.get(wanted.tensor)
        return self._criteria.difference(wanted.in_source_layout(value), wanted.array, grid, of_one_layer)


def _has_consumer(probe: Probe) -> bool:
    return any(consumer.outputs for consumer in probe.value.consumers)


class Comparison(NamedTuple):
    """The device, ports and inputs that every measurement of one check shares."""

    device: Device | OnnxRuntime
    criteria: Criteria
    inputs: Sequence[Port]
    outputs: Sequence[Port]
    feeds: Sequence[Arrays]
    progress: Progress
    notes: list[str]
    ranked: Sequence[Sequence[int]]  # the groups of outputs that are compared as sets
    lacks_inner_tensors: bool  # the reference has only outputs
    grids: Grids
    resets_state: bool  # before each set of inputs

    def measure(
        self, network: Any, oracle: Runnable, tolerance: float, layers: Layers | None, dump: Dump | None = None
    ) -> list[Measurements]:
        self._step(0, 0)
        nodes, runner, runs = self.device.output_layers(network), self.device.compile(network), []
        side = "ir" if self.device.runtime == OPENVINO else "onnx"
        names = [port.name for port in self.outputs]
        for run, feed in enumerate(self.feeds):
            self._step(run, 1)
            if self.resets_state:
                runner.reset()
                if layers:
                    layers.probed.reset()
            reference_outputs, fetched = oracle.run(dict(feed), layers.tensors if layers else [])
            tensors = {name: comparable(array) for name, array in fetched.items()}
            expected = list(zip(oracle.output_tensors, map(comparable, reference_outputs), strict=True))
            self._step(run, 2)
            arrays = [comparable(feed[port.name]) for port in self.inputs]
            results = runner.run(arrays)
            inner, values = self._inner(run, layers, arrays, tensors, expected) if layers else ({}, {})
            wanted = [want for _, want in expected]
            matches = match_outputs(self.ranked, results, wanted, self.criteria.compare_type, tolerance)
            outputs = []
            for k, (node, got, (tensor, want)) in enumerate(zip(nodes, results, expected, strict=True)):
                total = self.criteria.difference(got, want, self.grids.outputs[k])
                if self.grids.outputs[k] is None and any(k in group for group in self.ranked):
                    total = ranked_difference(got, want, self.criteria.compare_type)
                measurement = Measurement(tensor, *node, want.shape, total)
                measurement = measurement._replace(output_name=names[k], match=matches.get(k))
                if layers and inner:
                    n = layers.of_outputs[k]
                    inner[n] = self._as_output(inner[n], names[k], matches.get(k))
                    measurement = measurement._replace(own=inner[n].own, segment=Segment(frozenset([n])))
                outputs.append(measurement)
                if not want.size or (is_float(want.dtype) and not np.isfinite(want).any()):
                    self.notes.append(f"The reference's {names[k]!r} is empty or not finite, which proves little.")
            runs.append(Measurements(inner, outputs))
            if dump:
                groups = {
                    "inputs": {port.name: array for port, array in zip(self.inputs, arrays, strict=True)},
                    f"{side}_outputs": dict(zip(names, results, strict=True)),
                    "reference_outputs": {name: want for name, (_, want) in zip(names, expected, strict=True)},
                    side: values,
                    "reference": {name: tensors[name] for name in values},
                }
                dump.write(run, groups)
        return runs

    def _as_output(self, layer: Measurement, name: str, match: Match | None) -> Measurement:
        if match and match.has_scores and self.lacks_inner_tensors:  # so this "layer" is the whole model
            layer = layer._replace(total=match.difference, own=match.difference, match=match)
        return layer._replace(output_name=name)

    def _inner(
        self,
        run: int,
        layers: Layers,
        arrays: Sequence[np.ndarray],
        tensors: Arrays,
        outputs: Sequence[tuple[str, np.ndarray]],
    ) -> tuple[dict[int, Measurement], Arrays]:
        """The measurements, and the IR's values under the source's names."""
        wanted = layers.wanted(tensors, outputs)
        self._step(run, 3)
        try:
            totals = layers.probed.run(arrays, {})
        except RunError as error:
            way_out = f"The {SUBJECTS[self.device.runtime]} runs without its inner tensors as outputs"
            raise RunError(error.cause, f"{way_out}: try --outputs_only.") from error
        self._step(run, 4)
        fed = layers.replacements(wanted)
        try:
            owns = layers.probed.run(arrays, fed)
        except RunError as error:
            self.notes.append(f"The layers' own errors are not measured. {error.cause}")
            owns = None
        values = {
            e.tensor: e.in_source_layout(totals[n]) for n, found in wanted.items() for e in found if e.tensor in tensors
        }
        return layers.measurements(wanted, totals, owns, fed), values

    def _step(self, run: int, step: int) -> None:
        self.progress.update("Checking", run * _STEPS + step, len(self.feeds) * _STEPS)
