import unittest

import numpy as np

import mo
from mo.errors import ShapeError, UnsupportedError
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import consumers_of
from mo.front.tf.io.ranks import Ranks
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, graph_def, node, placeholder, shape_proto

RELU = [node("y", "Relu", "x")]
DENSE = [const("w", np.ones((3, 2), np.float32)), node("a", "Relu", "x"), node("y", "MatMul", "a", "w", T=FLOAT)]


def input_shape(shape, body, producer=1000, **flags):
    return mo.convert_model(graph_def(placeholder("x", shape), *body, producer=producer), **flags).inputs[0].shape


class InputShapeTest(unittest.TestCase):
    def test_dynamic_dimensions_stay_dynamic(self):
        self.assertEqual(input_shape([-1, 3], DENSE), (None, 3))

    def test_the_flag_overrides_the_graph(self):
        self.assertEqual(input_shape([1, 3], DENSE, input="x[?,3]"), (None, 3))
        self.assertEqual(input_shape(None, RELU, input="x[2,5]"), (2, 5))

    def test_a_shape_of_the_wrong_rank_is_refused(self):
        with self.assertRaisesRegex(ShapeError, r"'x'.*rank 3.*needs rank 2"):
            input_shape([1, 3], DENSE, input="x[1,1,3]")

    def test_an_unknown_rank_is_found_from_the_consumers(self):
        self.assertEqual(input_shape(None, DENSE), (None, None))
        transposed = [const("order", np.array([2, 0, 1], np.int32)), node("y", "Transpose", "x", "order")]
        self.assertEqual(input_shape(None, transposed), (None, None, None))

    def test_the_axis_of_a_concat_is_a_scalar_whatever_the_rank_of_the_data(self):
        nodes = [
            placeholder("axis", [], AttrValue(type=3)),
            placeholder("part", [1, 3]),
            node("x", "ConcatV2", "part", "part", "axis", N=AttrValue(i=2), T=FLOAT),
        ]
        source = SourceGraph.from_graph_def(graph_def(*nodes, *DENSE, producer=21))
        self.assertEqual(Ranks(source, consumers_of(source.nodes.values())).demanded(TensorRef("axis")), 0)

    def test_an_unknown_rank_is_found_from_recorded_shapes(self):
        x = placeholder("x", None)
        x.attr["_output_shapes"].list.shape.append(shape_proto([-1, 7]))
        self.assertEqual(mo.convert_model(graph_def(x, *RELU)).inputs[0].shape, (None, 7))

    def test_a_rank_that_nothing_implies_is_asked_for(self):
        with self.assertRaisesRegex(UnsupportedError, r"(?s)'x'.*rank is unknown.*--input"):
            input_shape(None, RELU)

    def test_an_empty_shape_is_a_scalar_from_version_22_on(self):
        with self.assertNoLogs():
            self.assertEqual(input_shape([], RELU, producer=22), ())

    def test_an_old_empty_shape_yields_to_the_consumers(self):
        with self.assertNoLogs():
            self.assertEqual(input_shape([], DENSE, producer=21), (None, None))
            self.assertEqual(input_shape([], RELU, producer=21, input="x[4]"), (4,))

    def test_an_old_empty_shape_is_otherwise_a_scalar_with_a_warning(self):
        with self.assertLogs("mo", "WARNING") as logs:
            self.assertEqual(input_shape([], RELU, producer=21), ())
        self.assertRegex(logs.output[0], "'x'.*scalar.*--input")
