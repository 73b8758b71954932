import gc
import unittest

from mo.convert import collector_paused
from mo.ir.adjacency import Dependencies
from mo.ir.dump import expression
from mo.ir.types import f32, i32
from mo.ir.verify import verify
from mo.ops.builder import Builder


class GraphTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.graph = self.b.graph
        self.x, self.y = (self.b.parameter(name, f32, [2]) for name in "xy")

    def tearDown(self):
        verify(self.graph)

    def test_an_edge_lasts_while_any_port_uses_it(self):
        op = self.b.add(self.x, self.x).producer
        self.graph.set_input(op, 0, self.y)
        self.assertEqual((self.x.consumers, self.y.consumers), ([op], [op]))
        self.graph.set_input(op, 1, self.y)
        self.assertEqual((self.x.consumers, self.y.consumers), ([], [op]))

    def test_replace_moves_consumers_and_names(self):
        old, new = self.b.add(self.x, self.x), self.b.mul(self.x, self.y)
        old.names, new.names = ["a:0", "b:0"], ["c:0"]
        self.b.result(self.b.sub(old, self.y))
        self.b.result(old)
        self.graph.replace(old, new)
        self.assertEqual(expression(self.graph.outputs[0]), "Subtract(Multiply(x, y), y) : f32[2]")
        self.assertIs(self.graph.outputs[1], new)
        self.assertEqual((old.consumers, old.names, sorted(new.names)), ([], [], ["a:0", "b:0", "c:0"]))

    def test_replace_refuses_another_type(self):
        with self.assertRaises(AssertionError):
            self.graph.replace(self.x, self.b.cast(self.y, i32))

    def test_order_follows_the_edges_not_the_order_of_adding(self):
        early = self.b.add(self.x, self.x).producer
        late = self.b.mul(self.y, self.y)
        self.graph.set_input(early, 1, late)
        order = self.graph.ordered()
        self.assertLess(order.index(late.producer), order.index(early))

    def test_sorting_leaves_nothing_for_the_paused_collector(self):
        b = Builder()
        b.result(b.add(b.parameter("x", f32, [2]), 1))
        gc.collect()
        with collector_paused():
            b.graph.ordered()
            self.assertEqual([x for x in gc.get_objects() if isinstance(x, Dependencies) and vars(x)], [])

    def test_a_constant_joins_when_it_gets_a_consumer(self):
        constant = self.b.const([1.0, 2.0])
        self.assertNotIn(constant.producer, self.graph)
        self.b.add(self.x, constant)
        self.assertIn(constant.producer, self.graph)

    def test_dead_chains_of_any_length_are_removed_and_parameters_and_results_stay(self):
        self.b.result(self.x)
        dead = self.y
        for _ in range(2000):
            dead = self.b.add(dead, 1.0)
        self.assertIn(self.y, self.graph.remove_dead([dead.producer]))
        self.assertCountEqual(self.graph, self.graph.parameters + self.graph.results)

    def test_a_parameter_can_be_removed_only_if_it_has_no_consumers(self):
        self.b.result(self.x)
        self.graph.remove(self.y.producer)
        self.assertEqual(self.graph.inputs, [self.x])
        with self.assertRaises(AssertionError):
            self.graph.remove(self.x.producer)

    def test_a_value_of_another_graph_is_refused(self):
        with self.assertRaisesRegex(AssertionError, "another graph"):
            Builder().add(self.x, self.y)
