import numpy as np
from ai_edge_litert import schema_py_generated as schema

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, options
from unit_tests.utils.lite_state import StatefulTest, resource, subgraph
from unit_tests.utils.oracle import compile_model, covers, floats


def handle(g):
    return resource(g, "VAR_HANDLE", options("VarHandleOptions", container="", sharedName="total"))


def accumulator(g):
    """Its outputs are the total before and after an addition. A doubling, which no output reads, comes last."""
    with subgraph(g) as start:
        g.op("ASSIGN_VARIABLE", [handle(g), g.const(np.float32([1, 2]))], outputs=[])
    g.op("CALL_ONCE", [], options("CallOnceOptions", initSubgraphIndex=start), [])
    total = handle(g)
    before = g.op("READ_VARIABLE", [total], outputs=g.tensor(shape=[2], name="before"))
    x = g.input(floats(2), dynamic_axes=(), name="x")
    g.op("ASSIGN_VARIABLE", [total, g.op("ADD", [before, x])], outputs=[])
    after = g.op("READ_VARIABLE", [handle(g)], outputs=g.tensor(shape=[2]))
    g.op("ASSIGN_VARIABLE", [total, g.op("ADD", [after, after])], outputs=[])
    return [after, before]


def strings(g, words):
    ends = np.cumsum([4 * len(words) + 8, *map(len, words)])
    index = g.const(np.frombuffer(np.int32([len(words), *ends]).tobytes() + b"".join(words), np.uint8))
    g.subgraph.tensors[index].type, g.subgraph.tensors[index].shape = schema.TensorType.STRING, [len(words)]
    return index


class VariableTest(StatefulTest):
    @covers("TFL.CALL_ONCE", "TFL.VAR_HANDLE", "TFL.READ_VARIABLE", "TFL.ASSIGN_VARIABLE")
    def test_reads_and_writes_keep_their_order(self):
        self.check_runs(accumulator)

    def test_later_writes_outlive_a_cut(self):
        g = LiteGraph()
        request = compile_model(mo.convert_model(g.finish(accumulator(g)), output="before")).create_infer_request()
        totals = [request.infer({"x": np.float32([1, 1])})[0].tolist() for _ in range(3)]
        self.assertEqual(totals, [[1, 2], [4, 6], [10, 14]])

    def test_a_branch_writes(self):
        def build(g):
            outputs = accumulator(g)
            with subgraph(g) as then:
                g.op("ASSIGN_VARIABLE", [handle(g), g.const(np.float32([5, 7]))], outputs=[])
            with subgraph(g) as otherwise:
                pass
            first = g.op("GATHER", [g.input(np.float32([0, 1, 0]), ()), g.const(np.int32([0]))])
            flag = g.op("GREATER", [first, g.const(np.float32(0))], outputs=g.tensor(bool, [1]))
            g.op("IF", [flag], options("IfOptions", thenSubgraphIndex=then, elseSubgraphIndex=otherwise), [])
            return outputs

        self.check_runs(build, runs=5)

    def test_a_variable_without_a_value_is_refused(self):
        g = LiteGraph()
        with self.assertRaisesRegex(ConversionError, "'total' is read before anything assigns it"):
            mo.convert_model(g.finish(g.op("ADD", [g.input(floats(2)), g.op("READ_VARIABLE", [handle(g)])])))


class TableTest(StatefulTest):
    @covers("TFL.HASHTABLE", "TFL.HASHTABLE_IMPORT", "TFL.HASHTABLE_FIND", "TFL.HASHTABLE_SIZE")
    def test_lookup_there_and_back(self):
        def build(g):
            def tables():
                kinds = schema.TensorType.INT64, schema.TensorType.STRING
                return [
                    resource(g, "HASHTABLE", options("HashtableOptions", tableId=n, keyDtype=key, valueDtype=value))
                    for n, (key, value) in enumerate([kinds, kinds[::-1]])
                ]

            with subgraph(g) as start:
                names, numbers = tables()
                g.op("HASHTABLE_IMPORT", [names, g.const(np.int64([7, 3])), strings(g, [b"a", b"bc"])], outputs=[])
                g.op("HASHTABLE_IMPORT", [numbers, strings(g, [b"bc", b"?"]), g.const(np.int64([1, 2]))], outputs=[])
            g.op("CALL_ONCE", [], options("CallOnceOptions", initSubgraphIndex=start), [])
            names, numbers = tables()
            keys = g.input(np.int64([[3, 4], [7, 3]]))
            words = g.op("HASHTABLE_FIND", [names, keys, strings(g, [b"?"])], outputs=g.tensor(object))
            found = g.op("HASHTABLE_FIND", [numbers, words, g.const(np.int64([-1]))], outputs=g.tensor(np.int64))
            return [found, g.op("HASHTABLE_SIZE", [names], outputs=g.tensor(np.int64))]

        self.check_runs(build)

    @covers("TFL.HASHTABLE_LOOKUP")
    def test_rows_by_key(self):
        for values in floats(3), floats(3, 2, 2):

            def build(g, values=values):
                operands = g.input(np.int32([8, 0, -4, 2**30 + 1, 2**30])), g.const(np.int32([-4, 8, 2**30]))
                return g.op("HASHTABLE_LOOKUP", [*operands, g.const(values)], outputs=[g.tensor(), g.tensor(np.uint8)])

            self.check(build)
