import io
import tempfile
import unittest
import zipfile
from pathlib import Path

import numpy as np
import tensorflow as tf
from PIL import Image
from scipy.io import wavfile

import mo
from mo.errors import OptionError
from mo.tools.check.saved import read_saved
from mo.tools.inputs.random import read_inputs, seeded_inputs
from unit_tests.utils.oracle import assert_same, build_graph, floats, run_tensorflow


def built(function, *specs, **flags):
    """Each spec is a type and a shape."""
    graph, outputs = build_graph(function, [np.zeros((), dtype) for dtype, _ in specs], [shape for _, shape in specs])
    return mo.convert_model(graph, output=outputs, **flags), lambda feed: run_tensorflow(graph, outputs, feed)


def passing(*specs, **flags):
    return built(lambda *inputs: inputs, *specs, **flags)[0]


class SeededInputsTest(unittest.TestCase):
    def seeded(self, function, *specs):
        """The inputs, on which TensorFlow must give finite outputs."""
        model, run = built(function, *specs)
        feed = seeded_inputs(model)
        for answer in run(feed):
            self.assertTrue(answer.size and np.isfinite(answer).all())
        return list(feed.values())

    def test_the_seed_decides(self):
        model = passing(("f4", [None, 9]))
        first, again, other = (seeded_inputs(model, seed)["x0:0"] for seed in (0, 0, 1))
        assert_same(first, again)
        self.assertFalse(np.array_equal(first, other))

    def test_indices_fit_the_smallest_table_and_masks_are_masks(self):
        def model(ids, mask):
            return (tf.gather(floats(50), ids) + tf.gather(floats(7), ids)) * tf.cast(mask, tf.float32)

        ids, mask = self.seeded(model, ("i4", [8, None]), ("i4", [8, None]))
        self.assertEqual((set(ids.flat), set(mask.flat)), (set(range(7)), {0, 1}))

    def test_lengths_fit_the_sequences(self):
        def model(x, lengths):
            return x * tf.sequence_mask(lengths, tf.shape(x)[1], tf.float32)

        x, lengths = self.seeded(model, ("f4", [None, None]), ("i4", [None]))
        self.assertTrue(1 <= lengths.min() < lengths.max() <= x.shape[1])

    def test_dimensions_are_found_that_the_layers_accept(self):
        self.seeded(lambda x: tf.matmul(x, floats(37, 2)), ("f4", [None, None]))
        self.seeded(lambda x: tf.nn.max_pool2d(x, 100, 1, "VALID"), ("f4", [None, None, None, 3]))
        self.seeded(lambda x: tf.reshape(x, [-1, 28 * 28]), ("f4", [None, None, None, 1]))

    def test_lengths_fit_a_table_of_positions(self):
        positions = {
            "gathered": lambda ids, n: tf.gather(floats(10, 4), tf.range(n)),
            "sliced": lambda ids, n: tf.slice(floats(10, 4), [0, 0], [n, 4]),
            "offset": lambda ids, n: tf.gather(floats(10, 4), tf.range(n)[None] + 2),
            "counted": lambda ids, n: tf.gather(floats(10, 4), tf.cumsum(tf.ones_like(ids), 1) + 1),
        }
        for name, embed in positions.items():
            with self.subTest(name):
                (ids,) = self.seeded(lambda ids, embed=embed: embed(ids, tf.shape(ids)[1]), ("i4", [None, None]))
                self.assertGreater(ids.shape[1], 1)

    def test_a_decoders_cache_and_tokens_share_its_positions(self):
        def decoder(ids, cache):
            start = tf.shape(cache)[2]
            return tf.gather(floats(64, 8), tf.range(start, start + tf.shape(ids)[1]))

        ids, cache = self.seeded(decoder, ("i4", [None, None]), ("f4", [None, 2, None, 8]))
        self.assertGreater(min(ids.shape[1], cache.shape[2]), 1)

    def test_divisors_logarithms_and_shapes_are_valid(self):
        self.seeded(lambda x, n: (tf.math.log(x), 7 // n), ("f4", [50]), ("i4", [5, 5]))
        self.seeded(tf.reshape, ("f4", [2, 6]), ("i4", [3]))

    def test_a_huge_input_is_refused_by_name(self):
        model = passing(("f4", [2]), ("f4", [10**6, 10**6]))
        with self.assertRaisesRegex(OptionError, r"'x1:0' is \[1000000,1000000\].*limit is 536,870,912"):
            seeded_inputs(model)


class ReadInputsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def saved(self, name, *arrays, **named):
        (np.savez if name.endswith("z") else np.save)(self.folder / name, *arrays, **named)
        return str(self.folder / name)

    def text(self, content, model):
        (self.folder / "x.txt").write_bytes(content.encode())
        return read_inputs([self.folder / "x.txt"], model)[0]["x0:0"]

    def test_files_go_by_name_or_in_order_and_the_rest_is_seeded(self):
        model, a, b = passing(("f4", [None, 2]), ("f4", [None, 2])), floats(3, 2), floats(3, 2, seed=1)
        first, second = self.saved("a.npy", a), self.saved("b=1.npy", b.astype("f8"))
        archives = [self.saved("c.npz", i1=b, x0=a, o0=a)], [self.saved("d.npz", a, b)]
        for paths in [first, second], [f"x1={second}", first], *archives:
            (feed,) = read_inputs(paths, model)
            assert_same(feed["x0:0"], a)
            assert_same(feed["x1:0"], b)
        self.assertEqual(read_inputs([first], model)[0]["x1:0"].shape, (3, 2))
        self.assertEqual(len(read_inputs([first, second, f"x1={first}"], model)), 2)

    def test_what_does_not_fit_is_refused(self):
        model = passing(("u1", [2]))
        for path, message in [
            (self.saved("a.npy", np.array([{}, {}])), "pickled"),
            (self.saved("b.npy", [1, 256]), "do not fit"),
            (self.saved("c.npy", [1, 0.5]), "do not fit"),
            (self.saved("d.npy", [1, 2, 3]), r"shape \[3\].*u8\[2\]"),
            (self.saved("e.npz", y=[1, 2]), "'y', which is not an input"),
            (str(self.folder / "absent"), "does not exist"),
        ]:
            with self.assertRaisesRegex(OptionError, message):
                read_inputs([path], model)

    def test_damaged_numpy_files_are_refused_as_inputs_and_as_references(self):
        def declaring(descr, shape):
            np.lib.format.write_array_header_1_0(
                file := io.BytesIO(), {"descr": descr, "fortran_order": False, "shape": shape}
            )
            return file.getvalue()

        def zipped(content, compression=zipfile.ZIP_DEFLATED):
            with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
                archive.writestr("i0.npy", content)
            return file.getvalue()

        whole = Path(self.saved("whole.npy", floats(50))).read_bytes()
        arrays = [b"", whole[:7], whole[:40], whole[:-1], whole.replace(b"}", b"("), whole.replace(b"<f4", b"<?9")]
        arrays += [declaring("<f4", (10**6, 10**6)), declaring("<f4", (10**30,)), declaring("|V0", (10**12,))]
        arrays.append(Path(self.saved("pickled.npy", np.array([{}]))).read_bytes())
        archives = [*map(zipped, arrays), zipped(whole)[:-9], zipped(whole).replace(b"\0\0\x08\0", b"\0\0\x63\0")]
        archives += [(good := zipped(whole, kind))[:50] + bytes(9) + good[59:] for kind in (0, 8, 12, 14)]
        model = passing(("f4", [None]))
        for suffix, contents in (".npy", arrays), (".npz", archives):
            for n, content in enumerate(contents):
                (path := self.folder / f"bad_{n}{suffix}").write_bytes(content)
                with self.subTest(path.name):
                    self.assertRaisesRegex(OptionError, f"{path.name}.*damaged", read_inputs, [path], model)
                    self.assertRaisesRegex(OptionError, f"{path.name}.*damaged", read_saved, path, [], model.outputs)

    def test_text_may_be_written_in_many_ways(self):
        model = passing(("f4", [None, 2]))
        for content in "1 -2.5\n3e0 4", "\ufeff1,-2.5\r\n\r\n3,4,\r\n", "# x\n[[1, -2.5], [3, 4]]", '"1";-2.5;3\t4':
            assert_same(self.text(content, model), np.float32([[1, -2.5], [3, 4]]))

    def test_unclear_text_is_refused(self):
        model = passing(("f4", [None, 2]))
        for content, message in [
            ("1,5;2,5", "decimal mark"),
            ("1,5 2,5", "decimal mark"),
            ("1,2\n3,,4", "Line 2.*empty field"),
            ("a,b\n1,2", "Line 1.*'a'"),
            ("1 2 3", "3 values"),
            ("#N/A,2\n3,4", "'#N/A'"),
            ("1,2,3\n4,5,6", "lines.*have 3 values"),
            ("", "0 values"),
        ]:
            with self.assertRaisesRegex(OptionError, message):
                self.text(content, model)

    def test_audio_is_scaled_and_takes_the_inputs_axes(self):
        path, samples = self.folder / "x.wav", np.int16([-32768, 0, 16384])
        for stored in samples, np.uint8([0, 128, 192]), np.int32(samples) << 16, np.float32([-1, 0, 0.5]):
            wavfile.write(path, 16000, stored)
            for shape in [3], [1, 3], [3, 1], [1, 3, 1]:
                model = passing(("f4", [None if size == 3 else size for size in shape]))
                assert_same(read_inputs([path], model)[0]["x0:0"], np.float32([-1, 0, 0.5]).reshape(shape))
        wavfile.write(path, 16000, stereo := np.stack([samples, samples // 2], 1))
        assert_same(read_inputs([path], passing(("i2", [1, None, 2])))[0]["x0:0"], stereo[np.newaxis])
        model = passing(("f4", [1, 16000]))
        with self.assertRaisesRegex(OptionError, r"has the shape \[3,2\]"):
            read_inputs([path], model)
        path.write_bytes(path.read_bytes()[:20])
        with self.assertRaisesRegex(OptionError, "cannot be read as a WAV file"):
            read_inputs([path], model)

    def test_an_image_takes_the_inputs_layout_and_size(self):
        pixels = np.arange(60, dtype=np.uint8).reshape(4, 5, 3)
        Image.fromarray(pixels).save(path := self.folder / "x.png")
        for shape, want in ([None, None, None, 3], pixels), ([1, 3, 4, 5], pixels.transpose(2, 0, 1)):
            assert_same(read_inputs([path], passing(("f4", shape)))[0]["x0:0"], np.float32([want]))
        self.assertEqual(read_inputs([path], passing(("u1", [1, 8, 9, 1])))[0]["x0:0"].shape, (1, 8, 9, 1))
        with self.assertRaisesRegex(OptionError, "cannot be resized.*'x0:0'"):
            read_inputs([path], passing(("f4", [10**6, 10**6])))
