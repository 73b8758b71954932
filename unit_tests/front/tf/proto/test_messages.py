import unittest

import numpy as np
from google.protobuf import text_format

from mo.errors import ModelError
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.schema import message_class
from mo.front.tf.proto.wire import Payloads
from unit_tests.utils.graph_defs import AttrValue, const, function, graph_def, node, placeholder

GRAPH = graph_def(
    placeholder("modèle", [-1, 0]),
    const("bytes", np.arange(256, dtype=np.uint8)),
    const("reals", np.zeros(5, np.float32), float_val=[-0.0, 1e-45, np.inf, -np.inf, 0.1]),
    const("wide", np.zeros(2, np.uint64), uint64_val=[0, 2**64 - 1]),
    node("y", "Foo", "modèle", "^bytes", i=AttrValue(i=-(2**63)), off=AttrValue(b=False), none=AttrValue(list={})),
    functions=[function("f", node("a", "Neg", "x"), result="a:y:0")],
)
TEXT = text_format.MessageToString(GRAPH)


def parse(text, name="GraphDef"):
    return parse_message(name, memoryview(text.encode() if isinstance(text, str) else text), Payloads())


class TextTest(unittest.TestCase):
    def test_every_style_that_protobuf_prints(self):
        for style in "as_utf8", "as_one_line", "pointy_brackets", "use_short_repeated_primitives", "force_colon":
            for on in True, False:
                self.assertEqual(parse(text_format.MessageToString(GRAPH, **{style: on})), GRAPH, style)

    def test_encodings_line_ends_and_comments(self):
        commented = "# Zoë's {\n" + TEXT.replace("{\n", '{ # a "note\n')
        for data in (
            GRAPH.SerializeToString(),
            *(commented.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")),
            ("\ufeff" + TEXT).encode("utf-16-be"),
            commented.replace("\n", "\r\n").encode(),
        ):
            self.assertEqual(parse(data), GRAPH)

    def test_retired_and_unknown_fields_are_skipped(self):
        more = 'version: 5 future { node { name: "no" } a: [1, {b: "}"}] [some.extension] < c: LABEL > }'
        self.assertEqual(parse(more + TEXT + more), GRAPH)

    def test_an_unknown_label_is_no_type(self):
        self.assertEqual(parse("type: [DT_FUTURE, DT_HALF, 3]", "ListValue").type, [0, 19, 3])

    def test_what_people_write_is_read_as_protobuf_reads_it(self):
        text = r"""i: [0x1F, -017, 0]; f: [1f, .5, -inf, 1e39, 2E-3], b: [t, False, 1] i: []
            s: 'a"' "b\x7\x41\0\18\u00e9\\q" # joined
               "#c" shape: [{dim <size: 1>}, {}]"""
        self.assertEqual(parse(text, "ListValue"), text_format.Parse(text, message_class("ListValue")()))

    def test_an_error_gives_its_line(self):
        for line in "name: 5", 'name: "a', "name {}", "> }", "name", 'name: "\\q"', "attr { value { i: 1.5 } }":
            with self.assertRaisesRegex(ModelError, "Line 3", msg=line):
                parse(f"\nnode {{\n{line}\n}}")

    def test_a_file_cut_short_is_refused(self):
        with self.assertRaisesRegex(ModelError, "ends too early"):
            parse(TEXT[: TEXT.rindex("}")])

    def test_endless_nesting_is_refused(self):
        with self.assertRaisesRegex(ModelError, "nested"):
            parse("a {" * 100_000)
