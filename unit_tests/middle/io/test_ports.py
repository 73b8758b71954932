import unittest

from mo.ir.types import f32
from mo.middle.io.ports import match_ports
from mo.ops.builder import Builder


class MatchPortsTest(unittest.TestCase):
    def test_an_exact_name_beats_an_earlier_one_with_a_port_number(self):
        b = Builder()
        tensor, key = (b.parameter(name, f32, [1], [name]).producer for name in ("x:0", "x"))
        self.assertEqual(match_ports("--layout", ["x", "x:0"], [tensor, key], "input", ""), [key, tensor])
