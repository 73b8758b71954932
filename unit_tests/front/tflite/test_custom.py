import random
import unittest

from flatbuffers import flexbuffers

from mo.errors import ModelError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.custom import custom_options

VALUES = {"count": -3, "scale": 0.5, "on": True, "mode": "é", "sizes": [1, 300], "inner": {"a": [b"x"]}}


def decoded(content):
    return custom_options(SourceNode("y", "TFL.Custom.Op", attrs={"custom_options": bytes(content)})).attrs


class CustomOptionsTest(unittest.TestCase):
    def test_values(self):
        self.assertEqual(decoded(flexbuffers.Dumps(VALUES | {"unset": None})), VALUES)
        self.assertEqual(decoded(b""), {})

    def test_typed_vectors(self):
        builder = flexbuffers.Builder()
        with builder.Map():
            builder.TypedVectorFromElements("any", [1, 2, 3, 4, 5])
            builder.FixedTypedVectorFromElements("pair", [0.5, 2.0])
        self.assertEqual(decoded(builder.Finish()), {"any": [1, 2, 3, 4, 5], "pair": [0.5, 2.0]})

    def test_what_is_no_map_is_refused(self):
        vector = flexbuffers.Type.Pack(flexbuffers.Type.VECTOR, flexbuffers.BitWidth.W8)
        cycle = bytes([1, 0, vector, 2, vector, 1])
        doubling = bytes([0, *[2, 1, 2, vector, vector], *[2, 5, 6, vector, vector] * 30, 4, vector, 1])
        for content in flexbuffers.Dumps([1]), b"\1", cycle, doubling:
            with self.assertRaisesRegex(ModelError, "not a FlexBuffer map"):
                decoded(content)

    def test_mutations_are_decoded_or_refused(self):
        luck, outcomes, original = random.Random(0), set(), flexbuffers.Dumps(VALUES)
        for _ in range(2000):
            content = bytearray(original)
            content[luck.randrange(len(content))] = luck.randrange(256)
            try:
                outcomes.add(type(decoded(content)))
            except ModelError:
                outcomes.add(ModelError)
        self.assertEqual(outcomes, {dict, ModelError})
