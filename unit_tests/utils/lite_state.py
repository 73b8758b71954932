"""TensorFlow Lite models with several subgraphs, or with state."""

import contextlib

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

import mo
from mo.front.tflite.subgraphs import LiteFile
from mo.ir.verify import verify
from unit_tests.utils.lite import LiteGraph, LiteTest
from unit_tests.utils.oracle import DYNAMIC, STATIC, assert_same, compile_model


@contextlib.contextmanager
def subgraph(g):
    """Inside, `g` builds a new subgraph. Yields its index."""
    outer, feed, g.subgraph, g.feed = g.subgraph, g.feed, schema.SubGraphT(), {}
    g.subgraph.tensors, g.subgraph.operators, g.subgraph.inputs, g.subgraph.outputs = [], [], [], []
    g.model.subgraphs.append(g.subgraph)
    yield len(g.model.subgraphs) - 1
    g.subgraph, g.feed = outer, feed


def variable(g, *shape, dtype=np.float32, **quantization):
    index = g.tensor(dtype, shape, **quantization)
    g.subgraph.tensors[index].isVariable = True
    return index


def resource(g, op, given):
    """The handle of a variable or a table."""
    index = g.tensor(shape=[1])
    g.subgraph.tensors[index].type = schema.TensorType.RESOURCE
    return g.op(op, [], given, index)


class StatefulTest(LiteTest):
    def check_runs(self, build, tolerance=1e-4, steps=0, modes=(DYNAMIC, STATIC), runs=3, **flags):
        """Like `check`, for several inferences in a row, without a reset."""
        for mode in modes:
            graph = LiteGraph(dynamic=mode == DYNAMIC)
            content = graph.finish(build(graph))
            model = mo.convert_model(content, **flags)
            verify(model._legalized)
            request = compile_model(model).create_infer_request()
            resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
            interpreter = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
            interpreter.allocate_tensors()
            for run in range(runs):
                feed = {name: np.roll(array, run) for name, array in graph.feed.items()}
                for port in interpreter.get_input_details():
                    interpreter.set_tensor(port["index"], feed[port["name"]])
                interpreter.invoke()
                results = request.infer(feed).to_tuple()
                for got, port in zip(results, interpreter.get_output_details(), strict=True):
                    want = interpreter.get_tensor(port["index"])
                    if steps:
                        self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape))
                        np.testing.assert_allclose(got.astype(float), want.astype(float), 0, steps)
                    else:
                        assert_same(got, want, tolerance, f"run {run} with {mode} inputs")
            self.checked_ops[mode].update(LiteFile(memoryview(content)).op_names)
        return model
