import numpy as np

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, LiteTest, options, run_litert
from unit_tests.utils.lite_state import subgraph
from unit_tests.utils.oracle import DYNAMIC, STATIC, covers, floats


def unary(g, op):
    with subgraph(g) as index:
        g.subgraph.outputs = [g.op(op, [g.input(floats(2, 3))], outputs=g.tensor(shape=[2, 3]))]
    return index


def branch(g, condition, x, then, otherwise):
    return g.op("IF", [condition, x], options("IfOptions", thenSubgraphIndex=then, elseSubgraphIndex=otherwise))


class ControlFlowTest(LiteTest):
    @covers("TFL.IF")
    def test_a_predicate_may_be_a_vector(self):
        for flag in np.array([False]), np.array([True]), np.array(False):
            self.check(lambda g, c=flag: branch(g, g.input(c), g.input(floats(2, 3)), unary(g, "ABS"), unary(g, "NEG")))

    @covers("TFL.WHILE", "TFL.STABLEHLO_WHILE")
    def test_loops(self):
        for op, kind, grows in ("WHILE", "WhileOptions", True), ("STABLEHLO_WHILE", "StablehloWhileOptions", False):

            def build(g, op=op, kind=kind, grows=grows):
                def arguments():
                    return [g.input(np.int32([1]), ()), g.input(floats(2, 3))]

                with subgraph(g) as cond:
                    operands = arguments()[0], g.const(np.int32(4))
                    g.subgraph.outputs = [g.op("LESS", operands, outputs=g.tensor(bool, [1]))]
                with subgraph(g) as body:
                    count, x = arguments()
                    count = g.op("ADD", [count, g.const(np.int32(1))], outputs=g.tensor(np.int32))
                    x = g.op("CONCATENATION", [x, x], options("ConcatenationOptions")) if grows else g.op("SIN", [x])
                    g.subgraph.outputs = [count, x]
                given = options(kind, condSubgraphIndex=cond, bodySubgraphIndex=body)
                return g.op(op, arguments(), given, [g.tensor(np.int32), g.tensor()])

            with self.subTest(op):
                for mode in DYNAMIC, STATIC:
                    g, twin = LiteGraph(dynamic=mode == DYNAMIC), LiteGraph()
                    content = g.finish(build(g))
                    # LiteRT has no kernel for StableHLO's loop.
                    answers = run_litert(twin.finish(build(twin, "WHILE", "WhileOptions")), [g.feed])
                    self.compare(content, [g.feed], mode, answers=answers)

    @covers("TFL.STABLEHLO_CASE")
    def test_case(self):
        for mode in DYNAMIC, STATIC:
            g = LiteGraph(dynamic=mode == DYNAMIC)
            given = options(
                "StablehloCaseOptions", branchSubgraphIndices=[unary(g, op) for op in ("ABS", "NEG", "SIN")]
            )
            operands = g.input(np.int32(0), name="index"), g.input(floats(2, 3))
            feeds = [g.feed | {"index": np.array(index, np.int32)} for index in range(-1, 4)]
            self.compare(g.finish(g.op("STABLEHLO_CASE", operands, given)), feeds, mode)

    @covers("TFL.STABLEHLO_COMPOSITE")
    def test_one_subgraph_is_called_twice(self):
        def build(g):
            fields = {"decompositionSubgraphIndex": unary(g, "SIN"), "compositeAttributes": []}
            given = options("StableHLOCompositeOptions", **fields)
            given.name = "test.sin"
            return g.op("STABLEHLO_COMPOSITE", [g.op("STABLEHLO_COMPOSITE", [g.input(floats(2, 3))], given)], given)

        self.check(build)

    def test_limits(self):
        for depth, last, message in (2, 1, "calls itself"), (30, None, "2,000,000 nodes"), (2, 9, "no subgraph 9"):
            g = LiteGraph()
            for level in range(1, depth + 1):
                with subgraph(g):
                    callee = level + 1 if level < depth else last
                    flag, x = g.const(np.array(True)), g.input(floats(2))
                    g.subgraph.outputs = [branch(g, flag, x, callee, callee) if callee else x]
            with self.subTest(message), self.assertRaisesRegex(ConversionError, message):
                mo.convert_model(g.finish(branch(g, g.input(np.array(True)), g.input(floats(2)), 1, 1)))
