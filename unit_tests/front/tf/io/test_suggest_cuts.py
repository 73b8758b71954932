import shlex
import unittest

import tensorflow as tf

import mo
from unit_tests.utils.oracle import assert_same, floats, run_model

v1 = tf.compat.v1


def graph_of(function, dtype, shape):
    with tf.Graph().as_default() as graph:
        tf.identity(function(v1.placeholder(dtype, shape, "x")), "y")
    return graph.as_graph_def()


def with_unknown(graph_def, *names):
    changed = v1.GraphDef.FromString(graph_def.SerializeToString())
    for node in changed.node:
        node.op = "Mystery" if node.name in names else node.op
    return changed


def keywords(text):
    words = shlex.split(text)
    return {flag.removeprefix("--"): names for flag, names in zip(words[::2], words[1::2], strict=True)}


def dense(x, name=None):
    return tf.matmul(x, floats(6, 6), name=name)


class CutTest(unittest.TestCase):
    def refusal(self, graph_def, **given):
        """The message, and the flags that it names, which are checked to convert as they stand."""
        given = {"output": "y"} | given
        with self.assertRaises(mo.ConversionError) as caught:
            mo.convert_model(graph_def, **given)
        message = str(caught.exception)
        flags = keywords(message.partition("the rest with: ")[2].partition("\n")[0])
        if flags:
            mo.convert_model(graph_def, **given | flags)
        return message, flags

    def advice(self, function, dtype=tf.string, shape=(), unknown=(), **given):
        return self.refusal(with_unknown(graph_of(function, dtype, shape), *unknown), **given)


class InexpressibleOpTest(CutTest):
    def test_a_decoder_is_cut_after(self):
        message, flags = self.advice(lambda x: tf.cast(tf.io.decode_jpeg(x, 3, ratio=2, name="image"), tf.float32) * 2)
        self.assertIn("just decoded, in full", message)
        self.assertEqual(flags, {"input": "image:0[?,?,3]{u8}"})

    def test_a_decoder_inside_a_branch(self):
        def either(x):
            return tf.cond(tf.equal(x, "a"), lambda: tf.io.decode_png(x), lambda: tf.io.decode_jpeg(x), name="pick") + 1

        self.assertEqual(self.advice(either)[1], {"input": "pick:0[?,?,?]{u8}"})

    def test_text_is_cut_where_it_becomes_numbers(self):
        def embed(x):
            words = tf.reshape(tf.io.read_file(x), [-1])
            return tf.cast(tf.fingerprint(words, name="ids"), tf.float32) * 2

        message, flags = self.advice(embed)
        self.assertRegex(message, "(?s)of the hashes.*read files")
        self.assertEqual(flags, {"input": "ids:0[?,?]{u8}"})

    def test_a_callback_at_the_end_is_cut_before(self):
        message, flags = self.advice(lambda x: v1.py_func(abs, [tf.nn.relu(x, "r")], tf.float32), tf.float32)
        self.assertIn("Python", message)
        self.assertEqual(flags, {"output": "r:0"})

    def test_both_ends(self):
        _, flags = self.advice(lambda x: tf.io.encode_png(tf.add(tf.io.decode_bmp(x, name="image"), 1, "brighter")))
        self.assertEqual(flags, {"input": "image:0[?,?,?]{u8}", "output": "brighter:0"})

    def test_no_cut_is_named_if_nothing_would_be_left(self):
        self.assertEqual(self.advice(lambda x: tf.fingerprint(x), shape=[1])[1], {})


class ChoiceTest(CutTest):
    def test_one_tensor_of_ids_is_fed_rather_than_its_sparse_parts(self):
        def classify(x):
            indices, values = (tf.cast(tf.abs(x, name), tf.int64) for name in "ab")
            ids = tf.scatter_nd(tf.reshape(indices, [-1, 2]), values[:2], [2, 5], name="ids")
            return dense(tf.reduce_mean(tf.gather(floats(50, 6), ids), 1))

        message, flags = self.advice(classify, tf.float32, [4], unknown="ab")
        self.assertRegex(flags["input"], r"^ids:0\[[^]]*\]{i64}$")
        self.assertIn("none of the parameters", message)

    def test_an_output_is_not_swapped_for_a_shape(self):
        def labelled(x):
            scores = dense(x, "scores")
            return tf.tile(floats(1, 1), tf.shape(scores), name="labels")

        message, flags = self.advice(labelled, tf.float32, [None, 6], unknown=["labels"], output="y,scores")
        self.assertEqual(flags, {"output": "scores:0"})
        self.assertIn("must compute 'y:0'", message)

    def test_a_loop_that_is_the_network_has_no_cut(self):
        def mapped(x):
            return tf.map_fn(lambda row: v1.py_func(abs, [dense(row)], tf.float32), tf.tanh(x))

        message, flags = self.advice(mapped, tf.float32, [3, 2, 6])
        self.assertEqual(flags, {})
        self.assertIn("No cut keeps the network: the best would leave out 100% of the parameters", message)

    def test_a_cut_names_no_list(self):
        def mapped(x):
            return dense(tf.map_fn(lambda row: v1.py_func(abs, [row], tf.float32), x))

        self.addCleanup(v1.enable_control_flow_v2)
        for choose in v1.enable_control_flow_v2, v1.disable_control_flow_v2:
            choose()
            self.assertRegex(
                self.advice(mapped, tf.float32, [3, 6])[1]["input"], r"^map/Tensor[^,]*\[[?3],[?6]\]({f32})?$"
            )

    def test_the_output_before_a_loop_is_the_data_and_not_its_array(self):
        def mapped(x):
            return tf.map_fn(lambda row: v1.py_func(abs, [row], tf.float32), dense(x, "scores"))

        self.addCleanup(v1.enable_control_flow_v2)
        for choose in v1.enable_control_flow_v2, v1.disable_control_flow_v2:
            choose()
            self.assertEqual(self.advice(mapped, tf.float32, [None, 6])[1], {"output": "scores:0"})

    def test_a_refusal_that_another_hides_is_cut_off_too(self):
        def twice(x):
            return dense(
                tf.raw_ops.Cast(x=tf.cast(tf.abs(x, "a"), tf.float64), DstT=tf.float32, Truncate=True, name="b")
            )

        self.assertEqual(self.advice(twice, tf.float32, [2, 6], unknown="a")[1], {"input": "b:0[?,?]"})

    def test_a_shape_that_the_graph_does_not_tell_is_marked(self):
        message, flags = self.advice(lambda x: tf.tanh(tf.abs(x, "a")), tf.float32, [2, 3, 4], unknown="a")
        self.assertEqual(flags, {"input": "a:0[?,?,?]{f32}"})
        self.assertIn("does not tell the shape of 'a:0'", message)

    def test_the_inputs_that_the_user_gave_stay(self):
        def both(x):
            return dense(x + tf.abs(v1.placeholder(tf.float32, [2, 6], "z"), "a")) + dense(x)

        flags = self.advice(both, tf.float32, [None, 6], unknown="a", input="x[2,6],z")[1]
        self.assertEqual(flags, {"input": "x[2,6],a:0[?,?]{f32}"})


class DetectorTest(CutTest):
    """A backbone whose last three feature maps each have a head for boxes and one for scores."""

    @classmethod
    def setUpClass(cls):
        def detect(x):
            boxes, scores = [], []
            for number in range(12):
                x = tf.nn.relu(
                    tf.nn.conv2d(x, floats(3, 3, 4, 4) / 4, 1, "SAME", name=f"conv{number}"), f"relu{number}"
                )
                for found, name in ((boxes, "box"), (scores, "score")) if number >= 9 else ():
                    head = tf.reshape(tf.nn.conv2d(x, floats(1, 1, 4, 2), 1, "SAME"), [-1, 16, 2], f"{name}{number}")
                    found.append(tf.sigmoid(head, f"{name}{number}/sigmoid"))
            tf.concat(boxes, 1, "boxes")
            return tf.concat(scores, 1)

        cls.graph_def = graph_of(detect, tf.float32, [None, 4, 4, 4])

    def assert_exact(self, graph_def, flags):
        model = mo.convert_model(graph_def, compress_to_fp16=False, **{"output": "boxes,y"} | flags)
        inputs, outputs = ([port.name for port in ports] for ports in (model.inputs, model.outputs))
        with tf.Graph().as_default(), v1.Session() as session:
            tf.import_graph_def(self.graph_def, name="")
            fed, expected = session.run([inputs, outputs], {"x:0": floats(2, 4, 4, 4)})
        for found, value in zip(run_model(model, dict(zip(inputs, fed, strict=True))), expected, strict=True):
            assert_same(found, value)

    def test_near_either_end_one_cut_keeps_the_network(self):
        heads = "boxes:0,score10/sigmoid:0,score11:0,score9/sigmoid:0"
        cases = {
            "relu0": ({"input": "relu0:0[?,?,?,?]", "output": "boxes:0,y:0"}, "8% of the parameters and 1 of the 18"),
            "score11/sigmoid": ({"output": heads}, "none of the parameters"),
        }
        for name, (expected, loss) in cases.items():
            with self.subTest(name):
                graph_def = with_unknown(self.graph_def, name)
                message, flags = self.refusal(graph_def, output="boxes,y")
                self.assertEqual((flags, loss in message), (expected, True), message)
                self.assert_exact(graph_def, flags)
                facts = mo.inspect(graph_def, output="boxes,y")
                self.assertEqual((keywords(facts["unsupported"][0]["cuts"][0]), facts["verified"]), (flags, True))

    def test_in_the_middle_there_are_two_halves(self):
        graph_def = with_unknown(self.graph_def, "relu6")
        message, flags = self.refusal(graph_def, output="boxes,y")
        halves = [keywords(line) for line in message.splitlines() if line.startswith("  --")]
        self.assertEqual((flags, halves[0], halves[1]["input"]), ({}, {"output": "conv6:0"}, "relu6:0[?,?,?,?]"))
        for half in halves:
            self.assert_exact(graph_def, half)
        self.assertIn(mo.inspect(graph_def, output="boxes,y")["cut_advice"], message)

    def test_three_pieces_are_not_called_halves(self):
        message, _ = self.refusal(with_unknown(self.graph_def, "relu3", "relu7"), output="boxes,y")
        self.assertEqual(("No cut keeps" in message, "halves" in message), (True, False))
