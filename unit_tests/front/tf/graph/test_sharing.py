import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.framework.function import Defun

import mo
from mo.convert import convert
from mo.options.parse import parse_options
from mo.tools.reference import Reference
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, floats, run_model
from unit_tests.utils.stateful import check_stateful

raw, v1 = tf.raw_ops, tf.compat.v1
START, X = floats(2), floats(2, seed=1)


def handle(**attrs):
    return raw.VarHandleOp(dtype=tf.float32, shape=[2], shared_name="v", **attrs)


def read(resource):
    return raw.ReadVariableOp(resource=resource, dtype=tf.float32)


def through_an_alias(x):
    alias = handle(name="alias")
    with tf.control_dependencies([v1.Variable(START, name="v", use_resource=True).assign_add(x)]):
        return read(alias)


def through_a_function(x):
    v1.Variable(START, name="v", use_resource=True)

    @Defun(tf.float32)
    def step(x):
        with tf.control_dependencies([raw.AssignAddVariableOp(resource=handle(), value=x)]):
            return read(handle())

    return step(x)


def through_a_branch(x):
    v1.Variable(START, name="v", use_resource=True)

    @Defun(tf.float32)
    def add(x):
        with tf.control_dependencies([raw.AssignAddVariableOp(resource=handle(), value=x)]):
            return x * 1

    done = raw.If(cond=tf.reduce_sum(x) < 100, input=[x], Tout=[tf.float32], then_branch=add, else_branch=add)
    with tf.control_dependencies(done):
        return read(handle())


class SharingTest(OracleTest):
    def test_two_handles_of_a_resource_variable(self):
        check_stateful(self, through_an_alias, X)

    def test_a_handle_inside_a_function(self):
        check_stateful(self, through_a_function, X)

    def test_two_handles_of_a_reference_variable(self):
        def function(x):
            alias = raw.VariableV2(shape=[2], dtype=tf.float32, shared_name="v")
            with tf.control_dependencies([v1.Variable(START, name="v", use_resource=False).assign_add(x)]):
                return alias * 2

        check_stateful(self, function, X)

    def test_another_container_has_another_variable(self):
        def function(x):
            variable, other = v1.Variable(START, name="v", use_resource=True), handle(container="other")
            with tf.control_dependencies([raw.AssignVariableOp(resource=other, value=x)]):
                return variable.read_value() - read(other)

        check_stateful(self, function, X)

    def test_saved_objects_of_one_name_stay_apart(self):
        module, folder = tf.Module(), temporary_folder(self)
        module.a, module.b = tf.Variable(START, name="v"), tf.Variable(START * 3, name="v")
        serve = tf.function(lambda x: {"y": module.a * x + module.b}, input_signature=[tf.TensorSpec([2])])
        tf.saved_model.save(module, str(folder), serve)
        saved = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
        for node in saved.meta_graphs[0].graph_def.node:
            if node.op == "VarHandleOp":
                node.attr["shared_name"].s = b"v"
        (folder / "saved_model.pb").write_bytes(saved.SerializeToString())
        want = tf.saved_model.load(str(folder)).signatures["serving_default"](x=tf.constant(X))["y"]
        assert_same(run_model(mo.convert_model(folder), {"x": X})[0], want.numpy())

    def test_a_session_and_the_reference(self):
        for function in through_an_alias, through_a_function, through_a_branch:
            graph, outputs = build_graph(function, [X], [X.shape])
            with graph.as_default(), v1.Session() as session:
                session.run(v1.global_variables_initializer())
                options = parse_options({"input_model": session, "output": outputs})
                model = convert(options)
                reference = Reference(options, model)
            assert_same(run_model(model, {"x0:0": X})[0], START + X)
            for runs in 1, 2:
                assert_same(reference.run({"x0:0": X})[0][0], START + runs * X)
