"""What docs/api.md and docs/extensions.md of release 0.1.0 list is still there, and takes the same arguments."""

import inspect
import pkgutil
import unittest
from pathlib import Path

import mo
from mo.front.extractor import extractor
from unit_tests.utils.graph_defs import graph_def, node, placeholder

NAMES = Path(__file__).with_name("public_names.txt")


def parameter_text(parameter):
    has_default = parameter.default is not parameter.empty
    return parameter.name + (f"={parameter.default}".replace(" ", "") if has_default else "")


class PublicNamesTest(unittest.TestCase):
    def assert_members(self, owner, names):
        self.assertEqual([name for name in names.split() if not hasattr(owner, name)], [], owner)

    def test_every_name_imports_and_keeps_its_parameters(self):
        for name, *released in map(str.split, NAMES.read_text("utf-8").splitlines()[1:]):
            with self.subTest(name):
                parameters = inspect.signature(pkgutil.resolve_name(name)).parameters.values()
                named = [p for p in parameters if p.name != "self" and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
                kept = [p for p in named if p.kind is not p.KEYWORD_ONLY or parameter_text(p) in released]
                self.assertEqual(list(map(parameter_text, kept[: len(released)])), released)
                self.assertEqual([p for p in named if parameter_text(p) not in released and p.default is p.empty], [])

    def test_objects_keep_their_members(self):
        seen = []

        @extractor("Custom")
        def custom(b, node, x):
            seen.extend([node, b.add(x, x)])
            return seen[-1]

        model = mo.convert_model(graph_def(placeholder("x", [2]), node("y", "Custom", "x")), extensions=custom)
        source_node, value = seen
        self.assert_members(source_node, "name op pb integer ints real reals flag text texts")
        self.assert_members(source_node, "dtype dtypes shape shapes array")
        self.assert_members(value, "dtype shape rank producer require")
        self.assert_members(value.producer, "inputs outputs auto_broadcast")
        self.assert_members(custom, "op enabled extract")
        self.assert_members(model, "inputs outputs warnings")
        self.assert_members(mo.ConversionError(""), "cause way_out node op")
        self.assert_members(mo.Session, "input_shapes output_shapes set_input_shape run reset_state")
