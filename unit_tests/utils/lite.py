"""Makes TensorFlow Lite models, and runs them in LiteRT beside their conversions."""

import re
import unittest

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

import mo
from mo.errors import UnsupportedError
from mo.front.tflite.subgraphs import LiteFile
from mo.ir.verify import verify
from unit_tests.utils.onnx_runtime import onnx_session, run_session
from unit_tests.utils.oracle import ALL_MODES, DYNAMIC, STATIC, as_array, assert_same, compile_model, run_compiled


def options(name, **fields):
    """The options of a builtin op, such as options("Conv2DOptions", strideW=2)."""
    table = getattr(schema, f"{name}T")()
    assert fields.keys() <= vars(table).keys(), vars(table).keys()
    vars(table).update(fields)
    return table


class LiteGraph:
    """Builds a model op by op, which is much quicker than TensorFlow's converter. Tensors are numbers."""

    def __init__(self, dynamic=False):
        self.dynamic, self.feed = dynamic, {}
        self.model, self.subgraph = schema.ModelT(), schema.SubGraphT()
        self.model.version, self.model.operatorCodes, self.model.buffers = 3, [], [schema.BufferT()]
        self.model.subgraphs = [self.subgraph]
        self.subgraph.tensors, self.subgraph.operators, self.subgraph.inputs = [], [], []

    def tensor(self, dtype=np.float32, shape=(), scale=None, zero_point=0, axis=0, name=None):
        tensor = schema.TensorT()
        tensor.name, tensor.shape = name or f"t{len(self.subgraph.tensors)}", list(shape)
        tensor.type = getattr(schema.TensorType, np.dtype(dtype).name.upper().replace("OBJECT", "STRING"))
        if scale is not None:
            tensor.quantization = quantization = schema.QuantizationParametersT()
            quantization.scale, quantization.quantizedDimension = np.ravel(scale).tolist(), axis
            quantization.zeroPoint = np.broadcast_to(zero_point, np.size(scale)).tolist()
        self.subgraph.tensors.append(tensor)
        return len(self.subgraph.tensors) - 1

    def input(self, array, dynamic_axes=(0,), **quantization):
        """An input that is fed `array`."""
        array = as_array(array)
        index = self.tensor(array.dtype, array.shape, **quantization)
        tensor = self.subgraph.tensors[index]
        if self.dynamic:
            tensor.shapeSignature = [-1 if axis in dynamic_axes else size for axis, size in enumerate(array.shape)]
        self.subgraph.inputs.append(index)
        self.feed[tensor.name] = array
        return index

    def const(self, array, **quantization):
        array = as_array(array)
        index, buffer = self.tensor(array.dtype, array.shape, **quantization), schema.BufferT()
        buffer.data = np.frombuffer(array.tobytes(), np.uint8)
        self.subgraph.tensors[index].buffer = len(self.model.buffers)
        self.model.buffers.append(buffer)
        return index

    def op(self, name, inputs, options=None, outputs=None, version=1):
        """Returns its outputs, by default one of float32. None is an absent input; a custom op's options are bytes."""
        code, operator = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode, code.version = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM), version
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        if code.builtinCode == schema.BuiltinOperator.CUSTOM:
            code.customCode, operator.customOptions = name, list(options or b"")
        elif options and hasattr(schema.BuiltinOptions, kind := type(options).__name__.removesuffix("T")):
            operator.builtinOptions, operator.builtinOptionsType = options, getattr(schema.BuiltinOptions, kind)
        elif options:
            operator.builtinOptions2, operator.builtinOptions2Type = options, getattr(schema.BuiltinOptions2, kind)
        outputs = self.tensor() if outputs is None else outputs
        operator.opcodeIndex = len(self.model.operatorCodes)
        operator.inputs, operator.outputs = [-1 if x is None else x for x in inputs], np.ravel(outputs).tolist()
        self.model.operatorCodes.append(code)
        self.subgraph.operators.append(operator)
        return outputs

    def finish(self, outputs):
        self.subgraph.outputs = np.ravel(outputs).tolist()
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def from_tensorflow(function, *specs, **settings):
    """What TensorFlow's converter makes of a function. `settings` are attributes of the converter."""
    import tensorflow as tf

    traced = tf.function(function, autograph=False)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced.get_concrete_function(*specs)], traced)
    vars(converter).update(settings)
    return converter.convert()


def run_litert(content, feeds):
    """For each feed in turn, the outputs of the first subgraph, without a delegate. Feeds go by tensor name."""
    interpreter = Interpreter(
        model_content=content, experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    )
    answers = []
    for feed in feeds:
        for port in interpreter.get_input_details():
            if tuple(port["shape"]) != feed[port["name"]].shape:
                interpreter.resize_tensor_input(port["index"], feed[port["name"]].shape)
        interpreter.allocate_tensors()
        for port in interpreter.get_input_details():
            interpreter.set_tensor(port["index"], feed[port["name"]])
        interpreter.invoke()
        answers.append([interpreter.get_tensor(port["index"]) for port in interpreter.get_output_details()])
    return answers


class LiteTest(unittest.TestCase):
    """For `@covers("TFL.ADD")`."""

    onnx_lacks = None  # a pattern for the causes with which ONNX may refuse what these tests check

    def setUp(self):
        self.checked_ops = {mode: set() for mode in ALL_MODES}

    def check(self, build, **keywords):
        """`build(graph)` returns the outputs of a LiteGraph. It is compared with static and with dynamic inputs."""
        for mode in DYNAMIC, STATIC:
            graph = LiteGraph(dynamic=mode == DYNAMIC)
            content = graph.finish(build(graph))
            model = self.compare(content, [graph.feed], mode, **keywords)
        return model

    def compare(self, content, feeds, mode=STATIC, tolerance=1e-5, steps=0, answers=None, **flags):
        """Both targets give LiteRT's answers, or else `answers`. Integers may be `steps` off."""
        model = mo.convert_model(content, **flags)
        verify(model._legalized)
        compiled, session = compile_model(model), self.onnx_session(model)
        for feed, answer in zip(feeds, answers or run_litert(content, feeds), strict=True):
            results = {"OpenVINO": run_compiled(compiled, feed)}
            if session:
                results["ONNX"] = run_session(session, model, feed)
            for target, outputs in results.items():
                for port, got, want in zip(model.outputs, outputs, answer, strict=True):
                    label = f"{port.name} with {mode} inputs, in {target}"
                    if steps and want.dtype.kind in "iu":
                        self.assert_within(got, want, steps, label)
                    else:
                        assert_same(got, want, tolerance, label)
        self.checked_ops[mode].update(LiteFile(memoryview(content)).op_names)
        return model

    def assert_within(self, got, want, steps, label):
        self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape), label)
        np.testing.assert_allclose(got.astype(float), want.astype(float), 0, steps, err_msg=label)

    def onnx_session(self, model):
        """None if ONNX refuses the model as `onnx_lacks` expects."""
        try:
            return onnx_session(model)
        except UnsupportedError as error:
            if self.onnx_lacks and re.search(self.onnx_lacks, error.cause):
                return None
            raise
