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


def _run_with_state(session, model, feed, state):
    """The outputs, and the state for the next run."""
    names = [port.name for port in session.get_outputs()]
    results = dict(
        zip(names, session.run(names, {port.name: feed[port.name] for port in model.inputs} | state), strict=True)
    )
    state = {name.removeprefix("next_"): x for name, x in results.items() if name.startswith("next_state/")}
    return [results[port.name] for port in model.outputs], state


class StatefulTest(LiteTest):
    def check_runs(self, build, tolerance=1e-4, steps=0, modes=(DYNAMIC, STATIC), runs=3, **flags):
        """Like `check`, for several inferences in a row, without a reset."""
        for mode in modes:
            graph = LiteGraph(dynamic=mode == DYNAMIC)
            content = graph.finish(build(graph))
            model = mo.convert_model(content, **flags)
            verify(model._legalized)
            request = compile_model(model).create_infer_request()
            session, state = self.onnx_session(model), {}
            resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
            interpreter = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
            interpreter.allocate_tensors()
            for run in range(runs):
                feed = {name: np.roll(array, run) for name, array in graph.feed.items()}
                for port in interpreter.get_input_details():
                    interpreter.set_tensor(port["index"], feed[port["name"]])
                interpreter.invoke()
                answer = [interpreter.get_tensor(port["index"]) for port in interpreter.get_output_details()]
                results = {"OpenVINO": request.infer(feed).to_tuple()}
                if session:
                    results["ONNX"], state = _run_with_state(session, model, feed, state)
                for target, outputs in results.items():
                    label = f"run {run} with {mode} inputs, in {target}"
                    for got, want in zip(outputs, answer, strict=True):
                        if steps:
                            self.assert_within(got, want, steps, label)
                        else:
                            assert_same(got, want, tolerance, label)
            self.checked_ops[mode].update(LiteFile(memoryview(content)).op_names)
        return model
