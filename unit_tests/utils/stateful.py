"""Compares a graph that has variables with TensorFlow, over several inferences in a row."""

import tempfile

import openvino as ov
import tensorflow as tf

from mo.convert import convert
from mo.ir.verify import verify
from mo.options import Options
from unit_tests.utils.oracle import DYNAMIC, STATIC, as_array, assert_same, build_graph, compile_model, ops_in

RUNS = 3


def check_stateful(test, function, *arrays, edit=None):
    """Like `OracleTest.check`, through a checkpoint of the variables that `function` makes. Returns the model."""
    arrays = list(map(as_array, arrays))
    feed = {f"x{i}:0": array for i, array in enumerate(arrays)}
    for mode, shapes in (DYNAMIC, [[None] * a.ndim for a in arrays]), (STATIC, [a.shape for a in arrays]):
        graph, outputs = build_graph(function, arrays, shapes)
        config = tf.compat.v1.ConfigProto()
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        with graph.as_default(), tf.compat.v1.Session(config=config) as session:
            session.run(tf.compat.v1.global_variables_initializer())
            folder = test.enterContext(tempfile.TemporaryDirectory())
            checkpoint = tf.compat.v1.train.Saver().save(session, f"{folder}/model", write_meta_graph=False)
            answers = [session.run(outputs, feed) for _ in range(RUNS)]
        graph_def = graph.as_graph_def()
        test.checked_ops[mode] |= ops_in(graph_def)
        if edit:
            edit(graph_def)
            test.checked_ops[mode] |= ops_in(graph_def)
        model = convert(Options(graph_def, outputs=tuple(outputs), input_checkpoint=checkpoint))
        verify(model._legalized)
        request = compile_model(model).create_infer_request()
        for run, answer in enumerate(answers):
            results = request.infer({port.name: ov.Tensor(feed[port.name].copy()) for port in model.inputs})
            for name, want in zip(outputs, answer, strict=True):
                assert_same(results[name], want, label=f"{name} in run {run} with {mode} inputs")
    return model
