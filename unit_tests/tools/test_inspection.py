import contextlib
import io
import json
import shlex
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.cli.main import main
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import assert_same, floats, run_model

v1 = tf.compat.v1
WEIGHTS = floats(6, 4)


def run(*words):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        return main(list(map(str, words))), out.getvalue(), err.getvalue()


def dense(x, name="y"):
    return tf.nn.relu(tf.matmul(x, WEIGHTS), name=name)


def port(name, shape, dtype="f32"):
    return {"name": name, "type": dtype, "shape": shape}


class InspectionTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(temporary_folder(self)))

    @contextlib.contextmanager
    def graph(self, path="net.pb", unknown=()):
        """Writes what is built inside. The nodes in `unknown` get an op that nothing defines."""
        with tf.Graph().as_default() as graph:
            yield
        graph_def = graph.as_graph_def()
        for node in graph_def.node:
            node.op = "Mystery" if node.name in unknown else node.op
        Path(path).write_bytes(graph_def.SerializeToString())

    def suggested(self, path="net.pb", fill=None, **flags):
        """The suggested flags, once the command has been seen to convert."""
        command = mo.inspect(path, **flags)["command"]
        filled = command
        for placeholder, text in (fill or {}).items():
            filled = filled.replace(placeholder, text)
        status, _, errors = run(*shlex.split(filled)[1:], "--output_model", "ir/net.xml")
        self.assertEqual(status, 0, errors)
        return shlex.split(command)[2:]


class FactsTest(InspectionTest):
    def test_ports_and_counts(self):
        with self.graph():
            x = v1.placeholder(tf.float32, [2, 8, 8, 3], "x")
            dense(tf.reshape(tf.nn.conv2d(x, floats(3, 3, 3, 6), 2, "SAME"), [-1, 6]))
        status, out, _ = run("inspect", "net.pb", "--json")
        facts = json.loads(out)
        self.assertEqual((status, facts), (0, mo.inspect("net.pb")))
        self.assertEqual((facts["inputs"], facts["outputs"]), ([port("x:0", [2, 8, 8, 3])], [port("y:0", [32, 4])]))
        self.assertEqual(
            facts["ops"], {"Const": 3, "Conv2D": 1, "MatMul": 1, "Placeholder": 1, "Relu": 1, "Reshape": 1}
        )
        self.assertEqual((facts["parameters"], facts["parameter_bytes"]), (186, 744))
        self.assertEqual((facts["multiply_adds"], facts["multiply_adds_exact"]), (32 * 162 + 32 * 24, True))
        self.assertEqual([path.name for path in Path().iterdir()], ["net.pb"])

    def test_a_loop_body_is_counted(self):
        with self.graph():
            x = v1.placeholder(tf.float32, [1, 4], "x")
            tf.while_loop(lambda i, _: i < 5, lambda i, h: (i + 1, tf.matmul(h, floats(4, 4))), [0, x])
        facts = mo.inspect("net.pb")
        self.assertEqual((facts["ops"]["MatMul"], facts["parameters"], facts["multiply_adds"]), (1, 16, 80))

    def test_a_live_object_and_its_variables(self):
        weights = tf.Variable(WEIGHTS)
        facts = mo.inspect(tf.function(lambda x: x @ weights, input_signature=[tf.TensorSpec([None, 6])]))
        self.assertEqual((facts["inputs"], facts["parameters"]), ([port("x", [None, 6])], 24))
        self.assertEqual(facts["command"], "mo '<MODEL>'")

    def test_an_op_behind_another_unsupported_one_has_its_cut(self):
        with self.graph():
            image = tf.io.decode_bmp(v1.placeholder(tf.string, [], "file"), channels=3, name="image")
            tf.io.encode_png(tf.reverse(image, [0], name="flipped"))
        cuts = {row["op"]: row["cuts"] for row in mo.inspect("net.pb")["unsupported"]}
        flags = "--input 'image:0[?,?,3]{u8}' --output flipped:0"
        self.assertEqual(cuts, {"DecodeBmp": [flags], "EncodePng": [flags]})

    def test_our_own_ir(self):
        with self.graph():
            dense(v1.placeholder(tf.float32, [None, 6], "x"))
        mo.convert_model("net.pb").save("net.xml")
        facts = mo.inspect("net.xml")
        self.assertEqual((facts["inputs"], facts["outputs"]), ([port("x:0", [None, 6])], [port("y:0", [None, 4])]))
        self.assertEqual((facts["multiply_adds"], facts["multiply_adds_exact"], facts["command"]), (24, False, None))
        self.assertEqual(run("inspect", "net.xml", "--batch", 2)[0], 1)

    def test_the_page_is_written_for_a_model_that_does_not_convert(self):
        with self.graph(unknown=["odd_one"]):
            tf.abs(v1.placeholder(tf.float32, [2], "x"), name="odd_one")
        self.assertEqual(run("inspect", "net.pb", "--html", "net.html")[0], 0)
        self.assertIn("odd_one", Path("net.html").read_text("utf-8"))

    def test_names_cannot_drive_the_terminal(self):
        with self.graph():
            dense(v1.placeholder(tf.float32, [1, 6], "abcd"))
        Path("net.pb").write_bytes(Path("net.pb").read_bytes().replace(b"abcd", b"\x1b[2J"))
        status, out, _ = run("inspect", "net.pb")
        self.assertEqual((status, "\x1b" in out, "\\x1b[2J:0" in out), (0, False, True))

    def test_what_cannot_be_read_is_an_error(self):
        Path("net.pb").write_text("<html>")
        status, out, errors = run("inspect", "net.pb", "--json")
        self.assertEqual((status, out, "web page" in errors), (1, "", True))

    def test_a_shape_error_leaves_no_command(self):
        with self.graph():
            dense(v1.placeholder(tf.float32, [1, 6], "x"))
        facts = mo.inspect("net.pb", input="x[1,5]")
        self.assertEqual((facts["command"], facts["outputs"]), (None, [port("y:0", None)]))
        self.assertIn("cannot multiply", facts["error"])


class CommandTest(InspectionTest):
    def test_repeats_the_given_flags_and_quotes_them(self):
        with self.graph("it's a net.pb"):
            dense(v1.placeholder(tf.float32, [None, 6], "x"))
        flags = self.suggested("it's a net.pb", input=("x", ["1..4", 6], np.uint8), output=["y"], static_shape=False)
        self.assertEqual(flags, ["--input", "x[1..4,6]{u8}", "--output", "y", "--static_shape=False"])
        last = run("inspect", "it's a net.pb", "--input_shape", "[3,6]")[1].splitlines()[-1]
        self.assertEqual(shlex.split(last), ["mo", "it's a net.pb", "--input", "x:0[3,6]"])

    def test_dropout_rates_are_recognised_by_their_use(self):
        with self.graph():
            x, a, b = (
                v1.placeholder(tf.float32, shape, name) for name, shape in [("x", [2, 6]), ("a", None), ("b", [])]
            )
            dense(v1.nn.dropout(tf.nn.dropout(x, rate=a), keep_prob=b))
        flags = self.suggested()
        self.assertEqual(flags, ["--input", "a:0->0.0,b:0->1.0"])
        (y,) = run_model(mo.convert_model("net.pb", input=flags[1]), {"x:0": floats(2, 6)})
        assert_same(y, np.maximum(floats(2, 6) @ WEIGHTS, 0))

    def test_booleans_are_recognised_by_their_use_and_then_by_name(self):
        for functional in False, True:
            self.addCleanup(v1.enable_control_flow_v2)
            (v1.enable_control_flow_v2 if functional else v1.disable_control_flow_v2)()
            with self.subTest(functional=functional):
                with self.graph():
                    x = v1.placeholder(tf.float32, [2, 6], "x")
                    a, b, named, other = (v1.placeholder(tf.bool, [], n) for n in ("a", "b", "is_training", "flip"))
                    for noisy in a, tf.logical_not(b), v1.placeholder_with_default(False, [], "c"):
                        x = tf.cond(noisy, lambda x=x: tf.nn.dropout(x, 0.5), lambda x=x: x)
                    dense(tf.where(other, -x, tf.where(named, x * 2, x)))
                self.assertEqual(
                    set(self.suggested()[1].split(",")), {"a:0->False", "b:0->True", "is_training:0->False"}
                )

    def test_a_switch_that_the_user_has_set_stays(self):
        with self.graph():
            dense(v1.nn.dropout(v1.placeholder(tf.float32, [2, 6], "x"), keep_prob=v1.placeholder(tf.float32, [], "k")))
        self.assertEqual(self.suggested(freeze_placeholder_with_value={"k": 0.5}), ["--input", "k->0.5"])

    def test_cuts_off_a_decoder(self):
        with self.graph():
            image = tf.io.decode_bmp(v1.placeholder(tf.string, [], "file"), channels=3, name="image")
            tf.sigmoid(tf.cast(image, tf.float32), name="y")
        facts = mo.inspect("net.pb")
        self.assertEqual(facts["inputs"], [port("file:0", [], "string")])
        self.assertEqual(facts["outputs"], [port("y:0", [None, None, 3])])
        self.assertEqual(self.suggested(), ["--input", "image:0[?,?,3]{u8}"])

    def chain(self, unknown, shape=(2, 6)):
        with self.graph(unknown=unknown):
            x = v1.placeholder(tf.float32, shape, "x")
            for number in range(10):
                x = tf.matmul(x, floats(6, 6), name=f"n{number}")

    def test_takes_the_cut_that_keeps_more(self):
        after, before = ["--input", "n1:0[?,?]"], ["--output", "n7:0"]
        for unknown, flags in (["n1"], after), (["n8"], before), (["n0", "n1"], after):
            with self.subTest(unknown):
                self.chain(unknown)
                self.assertEqual(self.suggested(), flags)
                (row,) = mo.inspect("net.pb")["unsupported"]
                self.assertEqual((row["op"], row["nodes"], row["cuts"]), ("Mystery", unknown, [shlex.join(flags)]))
                self.assertRegex(run("inspect", "net.pb")[1], "(?s)20% of the parameters.*converts the rest")

    def test_does_not_pass_half_of_the_network_off_as_the_model(self):
        self.chain(["n5"])
        facts = mo.inspect("net.pb")
        self.assertEqual((facts["verified"], facts["unsupported"][0]["cuts"]), (False, []))
        self.assertRegex(run("inspect", "net.pb")[1], "(?s)No cut keeps.*--output n4:0.*--input 'n5:0.*<EXTENSION>")

    def test_cuts_once_the_input_has_a_rank(self):
        with self.graph(unknown=["y"]):
            tf.abs(dense(tf.reshape(v1.placeholder(tf.float32, None, "x"), [-1, 6]), "h"), name="y")
        self.assertEqual(self.suggested(), ["--input", "x:0[?,6]", "--output", "h:0"])

    def test_asks_for_an_extension_if_no_cut_leaves_anything(self):
        with self.graph(unknown=["y"]):
            tf.abs(v1.placeholder(tf.float32, [2], "x"), name="y")
        facts = mo.inspect("net.pb")
        self.assertEqual((facts["command"], facts["verified"]), ("mo net.pb --extensions '<EXTENSION>'", False))

    def test_asks_for_the_sample_rate(self):
        with self.graph():
            sound, rate = tf.audio.decode_wav(v1.placeholder(tf.string, [], "file"), 1, 800, name="wav")
            energy = tf.raw_ops.AudioSpectrogram(input=sound, window_size=64, stride=32)
            tf.raw_ops.Mfcc(spectrogram=energy, sample_rate=rate, filterbank_channel_count=13)
        flags = self.suggested(fill={"<SAMPLE_RATE>": "8000"})
        self.assertEqual(flags, ["--input", "file/sample_rate-><SAMPLE_RATE>"])

    def test_unknown_ranks(self):
        cases = {
            "x:0[?,6]": lambda x: dense(tf.reshape(x, [-1, 6])),
            "x:0[?,2,6]": lambda x: tf.tanh(tf.reshape(x, [tf.shape(x)[0], 2, 6])),
            "x:0[?,?,?]": lambda x: tf.raw_ops.MatMul(a=x[:, 0], b=WEIGHTS),
            "x:0[<SHAPE>]": tf.tanh,
        }
        for expected, function in cases.items():
            with self.subTest(expected):
                with self.graph():
                    function(v1.placeholder(tf.float32, None, "x"))
                self.assertEqual(self.suggested(fill={"<SHAPE>": "2,3"}), ["--input", expected])
        self.assertEqual(mo.inspect("net.pb")["inputs"], [port("x:0", None)])

    def test_asks_for_dimensions_that_an_op_needs(self):
        with self.graph():
            tf.squeeze(v1.placeholder(tf.float32, [None, None, 3], "x"), name="y")
        self.assertEqual(self.suggested(fill={"<SHAPE>": "1,5,3"}), ["--input", "x:0[<SHAPE>]"])
        facts = mo.inspect("net.pb")
        self.assertEqual((facts["inputs"], facts["outputs"]), ([port("x:0", [None, None, 3])], [port("y:0", None)]))

    def test_finds_a_checkpoint_or_asks_for_it(self):
        with self.graph(), v1.Session() as session:
            tf.matmul(v1.placeholder(tf.float32, [1, 6], "x"), v1.Variable(WEIGHTS), name="y")
            session.run(v1.global_variables_initializer())
            v1.train.Saver().save(session, "weights/net", write_meta_graph=False)
        self.assertEqual(self.suggested(fill={"<CHECKPOINT>": "weights"}), ["--input_checkpoint", "<CHECKPOINT>"])
        self.assertEqual(self.suggested(Path("net.pb").rename("weights/net.pb")), ["--input_checkpoint", "weights"])

    def test_chooses_among_tag_sets_and_signatures(self):
        saver = v1.saved_model.Builder("saved")
        with tf.Graph().as_default(), v1.Session() as session:
            x, text = v1.placeholder(tf.float32, [1, 6]), v1.placeholder(tf.string, [])
            signatures = {
                "a": v1.saved_model.predict_signature_def({"text": text}, {"contents": tf.io.read_file(text)}),
                "b": v1.saved_model.predict_signature_def({"features": x}, {"scores": dense(x)}),
            }
            saver.add_meta_graph_and_variables(session, ["cpu"], signatures)
            saver.add_meta_graph(["gpu"], signatures)
        saver.save()
        facts = mo.inspect("saved")
        self.assertEqual([(x["tags"], x["name"]) for x in facts["signatures"]][1:3], [(["cpu"], "b"), (["gpu"], "a")])
        self.assertEqual((facts["inputs"], facts["outputs"]), ([port("features", [1, 6])], [port("scores", [1, 4])]))
        self.assertEqual(self.suggested("saved"), ["--saved_model_tags", "cpu", "--signature", "b"])
        with self.assertRaisesRegex(mo.ConversionError, "no signature 'c'"):
            mo.inspect("saved", saved_model_tags="cpu", signature="c")

    def test_names_the_outputs_of_a_saved_model_without_a_signature(self):
        saver = v1.saved_model.Builder("saved")
        with tf.Graph().as_default(), v1.Session() as session:
            dense(v1.placeholder(tf.float32, [1, 6], "x"))
            saver.add_meta_graph_and_variables(session, ["serve"])
        saver.save()
        self.assertEqual(self.suggested("saved"), ["--output", "y:0"])
        tf.saved_model.save(tf.train.Checkpoint(weights=tf.Variable(WEIGHTS)), "bare")
        with self.assertRaisesRegex(mo.ConversionError, "no signature"):
            mo.inspect("bare")

    def test_cuts_around_a_loop_that_holds_an_unknown_op(self):
        self.addCleanup(v1.enable_control_flow_v2)
        v1.disable_control_flow_v2()
        with self.graph(unknown=["while/odd"]):
            x = tf.tanh(v1.placeholder(tf.float32, [2, 6], "x"), name="before")
            _, x = tf.while_loop(lambda i, _: i < 3, lambda i, h: (i + 1, tf.abs(h, name="odd")), [0, x])
            dense(x)
        (row,) = mo.inspect("net.pb", output="y")["unsupported"]
        self.assertEqual(row["cuts"], ["--input 'while/Exit_1:0[?,?]'"])
        self.assertEqual(self.suggested(output="y"), ["--input", "while/Exit_1:0[?,?]", "--output", "y"])
