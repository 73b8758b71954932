"""For tests of an IR that is converted for some inputs and reshaped for others."""

import copy
import tempfile

import mo
from mo.errors import ShapeError
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, run_model, run_tensorflow


def _feed(arrays):
    return {f"x{i}:0": x for i, x in enumerate(arrays)}


def _shapes(arrays):
    return {name: list(x.shape) for name, x in _feed(arrays).items()}


class ReshapeTest(OracleTest):
    def converted(self, function, arrays, shapes=None):
        """The model, and a function that compares it with TensorFlow, which is traced with unknown dimensions."""
        graph, names = build_graph(function, arrays, [[None] * x.ndim for x in arrays])

        def compare(model, given):
            feed = _feed(given)
            for got, want in zip(run_model(model, feed), run_tensorflow(graph, names, feed), strict=True):
                assert_same(got, want, 1e-4)

        inputs = {f"x{i}": shape for i, shape in enumerate(shapes or _shapes(arrays).values())}
        model = mo.convert_model(graph.as_graph_def(), input=inputs, output=names, compress_to_fp16=False)
        compare(model, arrays)
        self.assert_settled(model)
        return model, compare

    def assert_settled(self, model):
        """Reshaping to the same shapes adds no layers, also once the IR is read back."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for same in copy.copy(model), mo.read_model(model.save(f"{folder}/model")):
                self.assertEqual(op_counts(same.reshape({})), op_counts(model))

    def check_reshape(self, function, first, second, by_openvino=True, shapes=None):
        model, compare = self.converted(function, first, shapes)
        if by_openvino:
            network = model.to_openvino()
            network.reshape(_shapes(second))
            compare(network, second)
        compare(model.reshape(_shapes(second)), second)
        self.assert_settled(model)

    def check_refused(self, function, first, second, once_saved=False):
        """The IR is right for `first`, and neither mo nor OpenVINO runs it on `second`. Returns mo's message."""
        model, _ = self.converted(function, first)
        network = model.to_openvino()
        with self.assertRaises(RuntimeError):
            network.reshape(_shapes(second))
            run_model(network, _feed(second))
        if once_saved:  # only the IR has the work-around that builds the shape in
            folder = self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            model = mo.read_model(model.save(f"{folder}/model"))
        with self.assertRaises(ShapeError) as caught:
            model.reshape(_shapes(second))
        return str(caught.exception)
