import inspect
import re
import unittest

from mo.ir.op import Op
from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops import Add, Concat, Elu, Pad
from mo.ops.builder import Builder

X, Y, Z = (Builder().parameter(name, f32, [2]) for name in "xyz")


class ValueRange:
    pass


class Clip(Op):
    x: Value
    low: Value | None = None
    high: Value | None = None
    limits: ValueRange | None = None


def op_class(**fields):
    return type("Custom", (Op,), {"__annotations__": fields})


class FieldsTest(unittest.TestCase):
    def assert_refused(self, message, function, *args, **keywords):
        self.assertRaisesRegex(TypeError, re.escape(message), function, *args, **keywords)

    def test_operands_keep_their_ports(self):
        op = Clip(X, high=Z, low=Y)
        self.assertEqual((op.inputs, op.low, op.high), ([X, Y, Z], Y, Z))
        self.assertEqual((Clip(X, Y, None).inputs, Clip(X).high), ([X, Y], None))
        self.assertEqual(Concat([X, Y], 0).parts, (X, Y))

    def test_a_missing_operand_does_not_shift_the_later_ones(self):
        self.assert_refused("got 'high' without the input before it, 'low'", Clip, X, None, Z)
        self.assert_refused("needs a Value for the input 'begin', but got None", Pad, X, None, Y, Z)
        self.assert_refused("needs a Value for the input 'x', but got None", Add, y=Y)
        self.assert_refused("needs a Value for the input 'parts', but got None", Concat, (X, None), 0)

    def test_a_wrong_field_is_named(self):
        self.assert_refused("Elu(x, alpha) has no field 'beta'", Elu, X, beta=1.0)
        self.assert_refused("needs the attribute 'alpha'", Elu, X)
        self.assert_refused("needs the attribute 'alpha'", Elu.from_attrs, [X], {"beta": 1.0})
        self.assert_refused("got 'x' twice", Elu, X, x=Y, alpha=1.0)
        self.assert_refused("got 3 positional arguments", Elu, X, 1.0, 2.0)
        self.assert_refused("input 'y', but got int (b.const", Add, X, 1)
        self.assert_refused("input 'x', but got list", Add, [X, Y], Z)

    def test_a_type_whose_name_contains_value_is_an_attribute(self):
        self.assertEqual((Clip.ports, Clip.attribute_names), (("x", "low", "high"), ("limits",)))

    def test_ambiguous_ports_are_refused(self):
        self.assert_refused("Custom.x must be Value,", op_class, x=list[Value])
        self.assert_refused("Custom.y cannot follow an input that is optional", op_class, x=Value | None, y=Value)
        self.assert_refused("Custom.y cannot follow an input that is variadic", op_class, x=tuple[Value, ...], y=Value)

    def test_the_signature_shows_types_and_defaults(self):
        self.assertEqual(
            str(inspect.signature(Pad)),
            "(x: 'Value', begin: 'Value', end: 'Value', fill: 'Value | None' = None, pad_mode: 'str' = 'constant')",
        )
        signature = inspect.signature(op_class(x=Value | None, axis=int))
        self.assertEqual(str(signature), "(x: 'Value | None' = None, *, axis: 'int')")
