"""What networkx sees of a Graph. Run these on the oldest and the newest networkx before changing its bounds."""

import unittest
from pathlib import Path
from unittest import mock

import networkx as nx

import mo
from mo.ir import adjacency
from mo.ir.graph import Graph
from mo.ir.types import f32
from mo.ir.verify import verify
from mo.middle.rules import rule
from mo.ops.activation import Tanh
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution
from mo.ops.movement import Split
from mo.ops.parameter import Result

EXAMPLE = Path(__file__).parents[2] / "examples" / "shapes.pb"


def edges(graph):
    return {(producer, consumer, port): x for producer, consumer, port, x in graph.edges(keys=True, data="value")}


class ViewsTest(unittest.TestCase):
    def setUp(self):
        self.b = b = Builder()
        self.graph = b.graph
        self.x, self.y = (b.parameter(name, f32, [2]).producer for name in "xy")
        self.square = b.mul(self.x.output, self.x.output).producer
        self.sum = b.add(self.square.output, self.y.output).producer
        b.result(self.sum.output)
        self.result = b.graph.results[0]
        self.edges = {
            (self.x, self.square, 0): self.x.output,
            (self.x, self.square, 1): self.x.output,
            (self.square, self.sum, 0): self.square.output,
            (self.y, self.sum, 1): self.y.output,
            (self.sum, self.result, 0): self.sum.output,
        }

    def tearDown(self):
        verify(self.graph)

    def test_an_edge_has_the_input_port_as_its_key_and_the_value_as_its_data(self):
        self.assertIsInstance(self.graph, nx.MultiDiGraph)
        self.assertEqual(edges(self.graph), self.edges)
        self.assertEqual(self.graph.edges[self.y, self.sum, 1], {"value": self.y.output})
        self.assertEqual(
            list(self.graph.in_edges(self.sum, keys=True)), [(self.square, self.sum, 0), (self.y, self.sum, 1)]
        )
        self.assertEqual((self.graph.in_degree(self.square), self.graph.out_degree(self.square)), (2, 1))
        self.assertEqual((self.graph.number_of_edges(), self.graph.has_edge(self.x, self.sum)), (5, False))

    def test_algorithms(self):
        self.assertEqual(nx.ancestors(self.graph, self.sum), {self.x, self.y, self.square})
        self.assertEqual(nx.descendants(self.graph, self.y), {self.sum, self.result})
        path = [self.x, self.square, self.sum, self.result]
        self.assertEqual(nx.shortest_path(self.graph, self.x, self.result), path)
        self.assertEqual(nx.dag_longest_path(self.graph), path)
        self.assertEqual(nx.immediate_dominators(self.graph, self.x)[self.result], self.sum)
        self.assertEqual(list(nx.topological_sort(self.graph)), self.graph.ordered())
        self.assertTrue(nx.is_weakly_connected(self.graph))

    def test_views_and_derived_graphs(self):
        part = self.graph.subgraph([self.y, self.sum])
        for graph in part, part.copy(), self.graph.edge_subgraph([(self.y, self.sum, 1)]):
            self.assertEqual(edges(graph), {(self.y, self.sum, 1): self.y.output})
        backwards = {(consumer, producer, port): x for (producer, consumer, port), x in self.edges.items()}
        for graph in self.graph.reverse(), self.graph.reverse(copy=False):
            self.assertEqual(edges(graph), backwards)
        self.assertCountEqual(edges(self.graph.to_undirected()).values(), self.edges.values())
        self.assertEqual(nx.convert_node_labels_to_integers(self.graph).number_of_edges(), 5)
        self.assertEqual(nx.DiGraph(self.graph).number_of_edges(), 4)

    def test_a_copy_is_plain_and_can_be_edited(self):
        plain = self.graph.copy()
        self.assertEqual((type(plain), edges(plain)), (nx.MultiDiGraph, self.edges))
        plain.edges[self.y, self.sum, 1]["weight"] = 2
        plain.remove_node(self.sum)
        self.assertEqual(edges(self.graph), self.edges)

    def test_a_duplicate_has_edges_of_its_own(self):
        twin = self.graph.duplicate()
        self.assertEqual((type(twin), twin.number_of_edges()), (Graph, 5))
        self.assertEqual(edges(twin), {(x.producer, op, i): x for op in twin for i, x in enumerate(op.inputs)})
        self.assertTrue(set(twin).isdisjoint(self.graph))

    def test_the_mutators_of_networkx_name_ours(self):
        names = [name for name in dir(nx.MultiDiGraph) if name.startswith(("add_", "remove_", "clear", "update"))]
        self.assertIn("add_edge", names)
        for name in names:
            with self.subTest(name), self.assertRaisesRegex(nx.NetworkXError, "set_input"):
                getattr(self.graph, name)(self.x)
        with self.assertRaisesRegex(nx.NetworkXError, "copy"):
            nx.set_edge_attributes(self.graph, 1, "weight")

    def test_the_views_follow_each_edit(self):
        self.assertEqual(list(self.graph.pred[self.sum]), [self.square, self.y])
        self.assertEqual(list(self.graph.succ[self.x]), [self.square])
        self.graph.set_input(self.sum, 0, self.x.output)
        self.assertEqual(list(self.graph.pred[self.sum]), [self.x, self.y])
        self.assertEqual(list(self.graph.succ[self.x]), [self.square, self.sum])
        self.graph.remove(self.square)
        self.assertEqual(list(self.graph.succ[self.x]), [self.sum])
        tanh = self.b(Tanh(self.x.output)).producer
        self.assertEqual(list(self.graph.succ[self.x]), [self.sum, tanh])
        with self.assertRaises(nx.NetworkXError):
            nx.ancestors(self.graph, self.square)

    def test_a_cycle_is_reported_with_its_ops(self):
        self.graph.set_input(self.square, 1, self.sum.output)
        for call in self.graph.ordered, lambda: verify(self.graph):
            with self.assertRaisesRegex(mo.ConversionError, "cycle: <Multiply.* -> <Add"):
                call()
        self.graph.set_input(self.square, 1, self.x.output)

    def test_the_row_of_a_wide_split_is_not_computed_again_for_each_consumer(self):
        with mock.patch("mo.ir.graph.out_edges", wraps=adjacency.out_edges) as out_edges:
            b = Builder()
        b(Split(b.parameter("x", f32, [4000]), b.const(0), 4000))
        (split,) = (op for op in b.graph if isinstance(op, Split))
        for part in split.outputs:
            b.result(part)
        self.assertEqual(len(list(nx.topological_sort(b.graph))), 4003)
        self.assertEqual(out_edges.call_count, 4003)


class PublicGraphsTest(unittest.TestCase):
    def test_a_rule_and_a_model_give_their_graphs_to_networkx(self):
        seen = []

        @rule(Result)
        def look_upstream(b, op):
            seen.append(set(b.graph.parameters) <= nx.ancestors(b.graph, op))

        graph = mo.convert_model(EXAMPLE, extensions=[look_upstream]).graph
        self.assertEqual(set(seen), {True})
        self.assertEqual(set().union(*(nx.ancestors(graph, op) for op in graph.results), graph.results), set(graph))

    def test_a_rule_that_makes_a_cycle_is_refused(self):
        @rule(Convolution)
        def use_a_later_value(b, op):
            later = (x for _, other in nx.bfs_edges(b.graph, op) for x in other.outputs)
            return next((x for x in later if (x.dtype, x.rank) == (f32, 4)), None)

        with self.assertRaisesRegex(mo.ConversionError, "cycle"):
            mo.convert_model(EXAMPLE, extensions=[use_a_later_value])
