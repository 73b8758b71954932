import unittest

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

import mo
from mo.errors import OptionError
from unit_tests.utils.lite import LiteGraph, options
from unit_tests.utils.lite_state import resource, subgraph
from unit_tests.utils.oracle import compile_model, floats


def model_with(*keys):
    """Two signatures, which add to and multiply by one variable."""
    g = LiteGraph()
    g.model.signatureDefs = []

    def handle():
        return resource(g, "VAR_HANDLE", options("VarHandleOptions", container="", sharedName="weights"))

    def entry(name, tensor):
        table = schema.TensorMapT()
        table.name, table.tensorIndex = name, tensor
        return [table]

    def sign(key, op, index):
        g.op("CALL_ONCE", [], options("CallOnceOptions", initSubgraphIndex=start), [])
        x, signature = g.input(floats(2)), schema.SignatureDefT()
        y = g.op(op, [x, g.op("READ_VARIABLE", [handle()])])
        signature.signatureKey, signature.subgraphIndex = key, index
        signature.inputs, signature.outputs = entry("x", x), entry(op.lower(), y)
        g.model.signatureDefs.append(signature)
        return y

    with subgraph(g) as start:
        g.op("ASSIGN_VARIABLE", [handle(), g.const(np.float32([3, 5]))], outputs=[])
    with subgraph(g) as second:
        g.subgraph.outputs = [sign(keys[1], "MUL", second)]
    return g.finish(sign(keys[0], "ADD", 0))


class SignaturesTest(unittest.TestCase):
    def test_each_signature_has_its_own_subgraph_and_names(self):
        content, x = model_with("shift", "serving_default"), floats(2)
        for key in "shift", "serving_default", None:
            got = compile_model(mo.convert_model(content, signature=key))({"x": x})
            runner = Interpreter(model_content=content).get_signature_runner(key or "serving_default")
            ((name, want),) = runner(x=x).items()
            np.testing.assert_allclose(got[name], want, 1e-6)

    def test_a_choice_is_needed(self):
        for key, message in (None, "several signatures and no default"), ("scal", "no signature 'scal'"):
            with self.assertRaisesRegex(OptionError, message):
                mo.convert_model(model_with("shift", "scale"), signature=key)
