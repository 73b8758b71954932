"""Runs a TensorFlow function beside its conversion, and compares the answers."""

import functools
import re
import unittest

import numpy as np
import openvino as ov

from mo.convert import convert
from mo.errors import ConversionError, UnsupportedError
from mo.ir.dims import bounds
from mo.ir.types import bfloat16
from mo.ir.verify import verify
from mo.ops import const
from mo.options import Options
from mo.tools.session.string_tensors import string_array, string_tensor
from unit_tests.utils.onnx_runtime import onnx_session, run_session

STATIC, DYNAMIC, CONSTANT = "static", "dynamic", "constant"
ALL_MODES = (STATIC, DYNAMIC, CONSTANT)
TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2}

_core = ov.Core()


def floats(*shape, low=-2.0, high=2.0, dtype=np.float32, seed=0):
    """Seeded noise, different for each shape and seed."""
    return np.random.default_rng([seed, *shape]).uniform(low, high, shape).astype(dtype)


def ints(*shape, low=-9, high=10, dtype=np.int32, seed=0):
    return np.random.default_rng([seed, *shape]).integers(low, high, shape).astype(dtype)


def as_array(value):
    """Python's numbers become float32 and int32, as in TensorFlow."""
    array = np.asarray(value)
    if isinstance(value, np.ndarray | np.generic):
        return array
    return array.astype({"f": np.float32, "i": np.int32, "c": np.complex64}.get(array.dtype.kind, array.dtype))


def build_graph(function, arrays, shapes):
    """A graph of `function`, and its outputs' names. Inputs are x0, x1, ...; one whose shape is CONSTANT is a Const."""
    import tensorflow as tf  # here, so that tests without it can use the rest of this module

    with tf.Graph().as_default() as graph:
        inputs = [
            tf.constant(array, name=f"x{i}")
            if shape is CONSTANT
            else tf.compat.v1.placeholder(tf.as_dtype(array.dtype), shape, f"x{i}")
            for i, (array, shape) in enumerate(zip(arrays, shapes, strict=True))
        ]
        outputs = [tf.identity(y, f"y{i}").name for i, y in enumerate(tf.nest.flatten(function(*inputs)))]
    return graph, outputs


def run_tensorflow(graph, outputs, feed):
    import tensorflow as tf

    config = tf.compat.v1.ConfigProto()
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    with tf.compat.v1.Session(graph=graph, config=config) as session:
        return session.run(outputs, feed)


def compile_model(model):
    """Compile a converted model, an openvino.Model or the path of an .xml."""
    model = model.to_openvino() if hasattr(model, "to_openvino") else model
    return _core.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})


def run_compiled(compiled, feed):
    """The outputs in order. `feed` maps names to arrays, and may hold more than the model reads."""
    request = compiled.create_infer_request()
    for port in compiled.inputs:
        given = next(feed[name] for name in port.get_names() if name in feed)
        array = np.asarray(given, object if isinstance(given, bytes) else None)
        if array.dtype.kind in "OSU":
            request.set_tensor(port, string_tensor(const.as_array(array)))
        else:
            tensor = ov.Tensor(port.get_element_type(), ov.Shape(array.shape))
            tensor.data[...] = array.view(tensor.data.dtype)
            request.set_tensor(port, tensor)
    request.infer()
    return [_array(request.get_output_tensor(i)) for i in range(len(compiled.outputs))]


def _array(tensor):
    if tensor.element_type == ov.Type.string:
        return string_array(tensor)
    return tensor.data.copy().view(bfloat16()) if tensor.element_type == ov.Type.bf16 else tensor.data.copy()


def run_model(model, feed):
    return run_compiled(compile_model(model), feed)


def assert_same(got, want, tolerance=1e-5, label=""):
    """The same type and shape, and the same values: floats within `tolerance` of themselves or of a typical one."""
    want = np.asarray(want, object if isinstance(want, bytes) else None)
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (
        f"{label}: {got.dtype}{got.shape} for {want.dtype}{want.shape}"
    )
    if "float" not in want.dtype.name:
        np.testing.assert_array_equal(got, want, label)
        return
    tolerance = max(tolerance, TOLERANCES.get(want.dtype.name, 0)) if tolerance else 0
    got, want = got.astype(np.float64), want.astype(np.float64)
    sizes = np.abs(want[np.isfinite(want) & (want != 0)])
    np.testing.assert_allclose(got, want, tolerance, tolerance * (np.median(sizes) if sizes.size else 1), err_msg=label)


def assert_shapes_inferred(model, results):
    """What we inferred for each output holds at run time."""
    for value, result in zip(model._legalized.outputs, results, strict=True):
        limits = list(map(bounds, value.shape))
        fits = len(limits) == result.ndim and all(a <= n <= b for (a, b), n in zip(limits, result.shape, strict=True))
        assert fits, f"inferred {value.type}, but the run gave {result.shape}"


def _folded_outputs(model):
    """The outputs of a model that is nothing but constants, which is not worth compiling."""
    outputs = model._legalized.outputs
    return [x.tensor.array() for x in outputs] if all(x.tensor is not None for x in outputs) else None


def covers(*ops):
    """Marks a test as the proof of these ops: it fails unless it checks each, with static and with dynamic shapes."""

    def mark(test):
        @functools.wraps(test)
        def checked(self):
            test(self)
            for mode in STATIC, DYNAMIC:
                self.assertEqual(set(ops) - self.checked_ops[mode], set(), f"never checked with {mode} shapes")

        checked.covered_ops = ops + getattr(test, "covered_ops", ())
        return checked

    return mark


class OracleTest(unittest.TestCase):
    onnx_lacks = None  # a pattern for the causes with which ONNX may refuse what these tests check

    def setUp(self):
        self.checked_ops = {mode: set() for mode in ALL_MODES}

    def check(self, function, *arrays, dynamic=None, also=(), modes=ALL_MODES, tolerance=1e-5, edit=None, twin=None):
        """`function(*arrays)` gives TensorFlow's answer in OpenVINO and in ONNX Runtime. Returns the first model.

        The inputs have their own shapes, then `dynamic` ones (by default every dimension is unknown), and then are
        constants, which tests folding. `also` lists more inputs for the dynamic model. `edit(graph_def)` changes the
        graph before it is converted, and `twin` computes the answer: both are for what TensorFlow cannot run here.
        """
        arrays = list(map(as_array, arrays))
        shapes = {
            STATIC: [array.shape for array in arrays],
            DYNAMIC: dynamic or [[None] * array.ndim for array in arrays],
            CONSTANT: [CONSTANT] * len(arrays),
        }
        feeds = [{f"x{i}:0": as_array(array) for i, array in enumerate(given)} for given in [arrays, *also]]
        reference_mode = DYNAMIC if DYNAMIC in modes else STATIC
        reference, names = build_graph(twin or function, arrays, shapes[reference_mode])
        answers = [run_tensorflow(reference, names, feed) for feed in feeds]
        models = []
        for mode in modes:
            is_built = mode == reference_mode and not twin
            graph, outputs = (reference, names) if is_built else build_graph(function, arrays, shapes[mode])
            graph_def = graph.as_graph_def()
            if edit:
                edit(graph_def)
            models.append(model := convert(Options(graph_def, outputs=tuple(outputs))))
            verify(model._legalized)
            constants = _folded_outputs(model)
            compiled = None if constants else compile_model(model)
            cases = list(zip(feeds, answers, strict=True))[: None if mode == DYNAMIC else 1]
            for feed, answer in cases:
                results = constants or run_compiled(compiled, feed)
                for name, got, want in zip(outputs, results, answer, strict=True):
                    assert_same(got, want, tolerance, f"{name} with {mode} inputs")
                assert_shapes_inferred(model, results)
            if not constants:
                self._check_onnx(model, cases, tolerance, f"with {mode} inputs, in ONNX")
            self.checked_ops[mode] |= ops_in(graph_def)
        return models[0]

    def _check_onnx(self, model, cases, tolerance, label):
        try:
            session = onnx_session(model)
        except UnsupportedError as error:
            if self.onnx_lacks and re.search(self.onnx_lacks, error.cause):
                return
            raise
        for feed, answer in cases:
            for port, got, want in zip(model.outputs, run_session(session, model, feed), answer, strict=True):
                assert_same(got, want, tolerance, f"{port.name} {label}")

    def refusal(self, function, *arrays, dynamic=None, edit=None):
        """The message with which the conversion of `function` is refused."""
        arrays = list(map(as_array, arrays))
        graph, outputs = build_graph(function, arrays, dynamic or [array.shape for array in arrays])
        graph_def = graph.as_graph_def()
        if edit:
            edit(graph_def)
        with self.assertRaises(ConversionError) as caught:
            convert(Options(graph_def, outputs=tuple(outputs))).to_openvino()
        return str(caught.exception)


def ops_in(graph_def):
    return {node.op for nodes in [graph_def.node, *(f.node_def for f in graph_def.library.function)] for node in nodes}
