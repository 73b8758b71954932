"""An edited copy of a TensorFlow Lite model, with the inputs and outputs of a conversion.

A model is untrusted. LiteRT looks for TensorFlow's library when it sees a Flex op, and a file can name external buffers
and delegates. So the copy has only the needed ops, if mo converts them, and no reference to anything outside it.
"""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator, Sequence
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from mo.errors import UnsupportedError
from mo.front.extractor import Registry
from mo.front.tflite.operators import PREFIX
from mo.front.tflite.subgraphs import LiteFile, indexed
from mo.front.tflite.tensors import stored_bytes

WAY_OUT = "Cut the op off with --input or --output, or compare with saved outputs: mo check --reference."
_TYPES = schema.TensorType
_HANDLES = (_TYPES.RESOURCE, _TYPES.VARIANT)
_CALLEE_FIELD = re.compile(r"subgraph|.*SubgraphInd(ex|ices)")
# The ops that quantise a float input at run time if their weights are quantised.
_HYBRID = re.compile(r"TFL\.(.*CONV.*|FULLY_CONNECTED|BATCH_MATMUL|SVDF|.*RNN|.*LSTM)")


class _AlignedBuffer(schema.BufferT):
    def Pack(self, builder: Any) -> int:
        """LiteRT's kernels read the data in place, and the generated writer aligns it only to four bytes."""
        builder.Prep(16, 0 if self.data is None else len(self.data))
        return super().Pack(builder)


class LiteProgram:
    """Tensors are indices into the chosen subgraph, which becomes the first."""

    def __init__(self, file: LiteFile, subgraph: int, convertible: Registry) -> None:
        self._file, self._convertible = file, convertible
        self._model = schema.ModelT.InitFromPackedBuf(file.data, 0)
        self._op_names = [*file.op_names, f"{PREFIX}DEQUANTIZE"]
        code = schema.BuiltinOperator.DEQUANTIZE
        self._codes = [*(self._model.operatorCodes or ()), schema.OperatorCodeT(code, builtinCode=code)]
        self._buffers = [
            _AlignedBuffer(stored_bytes(file.data, x.data, x.offset, x.size)) for x in self._model.buffers or ()
        ]
        for graph in self._model.subgraphs:
            graph.operators, graph.tensors = graph.operators or [], graph.tensors or []
            for op in graph.operators:
                op.inputs, op.outputs = _ints(op.inputs), _ints(op.outputs)
        self._main = self._model.subgraphs[subgraph]
        self._subgraphs, self._unfed, self._main.inputs = [self._main], set(_ints(self._main.inputs)), []

    def cut(self, tensor: int) -> int:
        """A new input, which the consumers of the tensor read instead."""
        fed = self._new_input(tensor)
        for op in self._main.operators:
            op.inputs = [fed if x == tensor else x for x in op.inputs]
        return fed

    def cut_edge(self, result: int, port: int) -> int:
        """A new input for one port of the op that gives `result`. Absent inputs are not counted."""
        op = next(op for op in self._main.operators if result in op.outputs)
        position = [n for n, tensor in enumerate(op.inputs) if tensor >= 0][port]
        op.inputs[position] = self._new_input(op.inputs[position])
        return op.inputs[position]

    def prune(self, outputs: Sequence[int]) -> list[int]:
        """Keep what the outputs need, and what writes state. Returns the tensors that can then be read."""
        main, effects = self._main, self._runnable_effects()
        needed, kept = set(outputs), []
        for op in reversed(main.operators):
            if op in effects or not needed.isdisjoint(op.outputs):
                needed.update(op.inputs)
                kept.append(op)
        main.operators = kept[::-1]
        computed = [x for op in main.operators for x in op.outputs if main.tensors[x].type not in _HANDLES]
        main.outputs = list(dict.fromkeys([*outputs, *computed]))  # or their memory would be reused
        for graph in self._subgraphs:
            for op in graph.operators:
                if not self._can_run(op):
                    raise UnsupportedError(f"LiteRT cannot run the op {self._name(op)}.", WAY_OUT)
                self._renumber_callees(op)
        return [*main.inputs, *main.outputs]

    def dequantize_weights(self) -> int:
        """Make float ops of the dynamic-range ones, with LiteRT's own DEQUANTIZE. Returns how many there were."""
        count = 0
        for graph in self._subgraphs:
            operators = []
            for op in graph.operators:
                ports = self._hybrid_weights(graph, op)
                count += bool(ports)
                for port in ports:
                    weights = copy.deepcopy(graph.tensors[op.inputs[port]])
                    # Such kernels take the weights as signed and symmetric, whatever the file says.
                    weights.type = _TYPES.INT8 if weights.type == _TYPES.UINT8 else weights.type
                    weights.quantization.zeroPoint = [0] * len(weights.quantization.scale)
                    graph.tensors += [weights, schema.TensorT(weights.shape, _TYPES.FLOAT32, name=weights.name)]
                    op.inputs[port] = floats = len(graph.tensors) - 1
                    operators.append(schema.OperatorT(len(self._codes) - 1, [floats - 1], [floats]))
                operators.append(op)
            graph.operators = operators
        return count

    def content(self) -> bytes:
        used = sorted({op.opcodeIndex for graph in self._subgraphs for op in graph.operators})
        graphs = [
            schema.SubGraphT(
                list(map(_internal, graph.tensors)),
                _ints(graph.inputs),
                _ints(graph.outputs),
                [self._written(op, used.index(op.opcodeIndex)) for op in graph.operators],
            )
            for graph in self._subgraphs
        ]
        model = schema.ModelT(self._model.version, [self._codes[n] for n in used], graphs, buffers=self._buffers)
        builder = flatbuffers.Builder()
        try:
            builder.Finish(model.Pack(builder), b"TFL3")
        except flatbuffers.builder.BuilderSizeError as error:
            raise UnsupportedError("A model of over 2 GB cannot be run as a reference.", "Use --reference.") from error
        return bytes(builder.Output())

    def _new_input(self, like: int) -> int:
        tensor = copy.copy(self._main.tensors[like])
        tensor.buffer, tensor.isVariable, tensor.sparsity = len(self._buffers), False, None
        self._buffers.append(schema.BufferT())
        self._main.tensors.append(tensor)
        self._main.inputs.append(len(self._main.tensors) - 1)
        return self._main.inputs[-1]

    def _name(self, op: Any) -> str:
        return indexed(self._op_names, op.opcodeIndex, "operator code")

    def _can_run(self, op: Any) -> bool:
        return self._name(op) in self._convertible and not self._name(op).startswith(f"{PREFIX}Custom.Flex")

    def _runnable_effects(self) -> set[Any]:
        """The ops that may write a variable or a table, except those whose inputs are cut off."""
        missing, effects = set(self._unfed), set()
        for op in self._main.operators:
            given = [self._main.tensors[x] for x in op.inputs if x >= 0]
            if not self._can_run(op) or not missing.isdisjoint(op.inputs):
                missing.update(op.outputs)
            elif not op.outputs or any(_callee_fields(op)) or any(x.isVariable or x.type in _HANDLES for x in given):
                effects.add(op)
        return effects

    def _renumber_callees(self, op: Any) -> None:
        """Subgraphs join the copy as they are called."""
        for options, field in _callee_fields(op):
            old, numbers = getattr(options, field), []
            for index in np.ravel(old):
                callee = indexed(self._model.subgraphs, index, "subgraph")
                if callee not in self._subgraphs:
                    self._subgraphs.append(callee)
                numbers.append(self._subgraphs.index(callee))
            setattr(options, field, numbers if np.ndim(old) else numbers[0])

    def _hybrid_weights(self, graph: Any, op: Any) -> list[int]:
        if not _HYBRID.fullmatch(self._name(op)):
            return []
        tensors = {port: indexed(graph.tensors, x, "tensor") for port, x in enumerate(op.inputs) if x >= 0}
        data = tensors.get(2 if self._name(op) == f"{PREFIX}TRANSPOSE_CONV" else 0)
        if data is None or data.type != _TYPES.FLOAT32:
            return []
        narrow = {port: x for port, x in tensors.items() if x.type in (_TYPES.INT4, _TYPES.INT8, _TYPES.UINT8)}
        return [port for port, x in narrow.items() if x.quantization and x.quantization.scale is not None]

    def _written(self, op: Any, code: int) -> Any:
        op = copy.copy(op)
        large = op.largeCustomOptionsOffset, op.largeCustomOptionsSize
        op.opcodeIndex, op.customOptions = code, stored_bytes(self._file.data, op.customOptions, *large)
        op.largeCustomOptionsOffset = op.largeCustomOptionsSize = 0
        return op


def _ints(vector: Any) -> list[int]:
    return [] if vector is None else list(map(int, vector))


def _internal(tensor: Any) -> Any:
    tensor.externalBuffer = 0
    return tensor


def _callee_fields(op: Any) -> Iterator[tuple[Any, str]]:
    for options in filter(None, [op.builtinOptions, op.builtinOptions2]):
        yield from (
            (options, x) for x, value in vars(options).items() if _CALLEE_FIELD.fullmatch(x) and value is not None
        )
