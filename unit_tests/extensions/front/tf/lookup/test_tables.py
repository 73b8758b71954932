import shutil
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from unit_tests.utils.onnx_runtime import onnx_session, run_session
from unit_tests.utils.oracle import (
    DYNAMIC,
    STATIC,
    OracleTest,
    assert_same,
    build_graph,
    compile_model,
    covers,
    ops_in,
    run_compiled,
    run_model,
)

raw, v1 = tf.raw_ops, tf.compat.v1
KEYS = np.array([7, -3, 2**30 + 1, 2**31 - 1, -(2**31), 0], np.int64)
IDS = np.array([[7, 8, 2**30, 2**30 + 1], [0, -3, -4, 2**31 - 1]], np.int64)
VALUES = np.arange(6, dtype=np.float32) + 0.5
WORDS = np.array([b"cat", b"", b"ca", b"a\0b", "é".encode(), b"horse"], object)
TEXT = np.array([[b"cat", b"cats", b"c", b""], [b"horses", b"horse", "é".encode(), b"a\0b"]], object)


def op(name, version):
    return getattr(raw, name + version)


def table(keys, values, version="V2", filler="InitializeTable", **attrs):
    keys, values = tf.convert_to_tensor(keys), tf.convert_to_tensor(values)
    handle = op("HashTable", version)(key_dtype=keys.dtype, value_dtype=values.dtype, **attrs)
    v1.add_to_collection("fill", op(filler, version)(table_handle=handle, keys=keys, values=values))
    return handle


def find(handle, keys, default, version="V2"):
    return op("LookupTableFind", version)(table_handle=handle, keys=keys, default_value=default)


def mutable(version="V2"):
    return op("MutableHashTable", version)(key_dtype=tf.int64, value_dtype=tf.float32)


class TablesTest(OracleTest):
    def setUp(self):
        super().setUp()
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def convert(self, graph, outputs):
        (self.folder / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())
        return mo.convert_model(self.folder / "graph.pb", output=outputs)

    def check_filled(self, function, x):
        """Like `check`, for a graph in a file, whose tables TensorFlow fills first."""
        for mode, shape in (STATIC, x.shape), (DYNAMIC, [None] * x.ndim):
            graph, outputs = build_graph(function, [x], [shape])
            model = self.convert(graph, outputs)
            in_onnx = onnx_session(model)
            with v1.Session(graph=graph) as session:
                session.run(graph.get_collection("fill"))
                for given in [x, x[:0]] if mode == DYNAMIC and x.ndim and x.dtype != object else [x]:
                    feed = {"x0:0": given}
                    for results in run_model(model, feed), run_session(in_onnx, model, feed):
                        for name, got, want in zip(outputs, results, session.run(outputs, feed), strict=True):
                            assert_same(got, want, label=f"{name} with {mode} inputs")
            self.checked_ops[mode] |= ops_in(graph.as_graph_def())
        return model

    @covers("HashTable", "InitializeTable", "LookupTableImport", "LookupTableFind", "LookupTableSize")
    @covers("HashTableV2", "InitializeTableV2", "LookupTableImportV2", "LookupTableFindV2", "LookupTableSizeV2")
    def test_integer_keys(self):
        def look_up(x):
            for version in "", "V2":
                yield find(table(KEYS, VALUES, version), x, -1.0, version)
                handle = table(KEYS, WORDS, version, "LookupTableImport")
                yield find(handle, x, "?", version)
                yield op("LookupTableSize", version)(table_handle=handle)
            yield find(table(KEYS[:1], KEYS[2:3]), x, np.int64(-1))
            yield find(table(np.int32(KEYS), np.int32(KEYS[::-1])), tf.cast(x, tf.int32), 5)

        self.check_filled(lambda x: list(look_up(x)), IDS)
        self.check_filled(lambda x: find(table(KEYS, VALUES), x, -1.0), np.array(7, np.int64))

    def test_string_keys(self):
        def look_up(x):
            return [
                find(table(WORDS, KEYS), x, np.int64(-1)),
                find(table(WORDS, WORDS[::-1]), x, "?"),
                find(table(WORDS[:1], VALUES[:1]), x, 0.0),
                find(table(WORDS, VALUES), TEXT, 0.0),
            ]

        self.check_filled(look_up, TEXT)
        self.check_filled(look_up, np.array(b"", object))

    def test_a_large_vocabulary_whose_hashes_collide(self):
        words = np.array([b"w%d" % n for n in range(60_000)], object)

        def there_and_back(x):
            numbers = tf.cast(tf.range(40_000), tf.int64)
            ids = find(table(words[:40_000], numbers), x, np.int64(-1))
            return ids, find(table(numbers, words[:40_000]), ids, "?")

        self.check_filled(there_and_back, words)

    def test_a_perfect_hash_with_long_and_colliding_keys(self):
        random = np.random.default_rng(0)
        letters = random.bytes(2**21)
        words = {letters[start : start + 4 + start % 8] for start in range(0, len(letters), 11)}
        words = np.array(sorted(words | {b"a" * n + end for n in range(40) for end in (b"", b"\0")}), object)
        near = np.array(
            [other for word in words[::50] for other in (word + b"\0", word[:-1], word + b"b" * 12)], object
        )
        graph, outputs = build_graph(
            lambda x: find(table(words, np.arange(len(words))), x, np.int64(-1)), [near], [[None]]
        )
        compiled = compile_model(self.convert(graph, outputs))
        with v1.Session(graph=graph) as session:
            session.run(graph.get_collection("fill"))
            for given in words, near, words[:0], words[:1], near[:9]:
                assert_same(run_compiled(compiled, {"x0:0": given})[0], session.run(outputs[0], {"x0:0": given}))

    def test_a_perfect_hash_of_integers(self):
        scattered = np.random.default_rng(0).integers(-(2**31), 0, 3000)
        keys = np.unique([*KEYS, *range(3000), *range(0, 2**31, 2**20), *scattered])
        wanted = np.concatenate([keys, keys ^ 1])
        model = self.check_filled(lambda x: find(table(keys, np.arange(len(keys))), x, np.int64(-1)), wanted)
        self.assertNotIn("Bucketize", {op.type_name for op in model.graph})

    def test_the_text_of_integers_is_looked_up_as_integers(self):
        keys = np.array([b"7", b"-3", b"08", b"-0", b"+8", b"0", b"2147483647", b"4294967292", b" 8", b"cat"], object)

        def look_up(x):
            return [
                find(table(known, np.arange(len(known))), tf.as_string(x), np.int64(-1)) for known in (keys, keys[2:5])
            ]

        self.assertNotIn("Divide", {op.type_name for op in self.check_filled(look_up, IDS).graph})

    def test_nodes_of_one_shared_name_are_one_table(self):
        def look_up(x):
            table(KEYS, VALUES, shared_name="t")
            return find(raw.HashTableV2(key_dtype=tf.int64, value_dtype=tf.float32, shared_name="t"), x, 0.0)

        self.check_filled(look_up, IDS)

    @covers("LookupTableExport", "LookupTableExportV2")
    def test_export(self):
        def export(x, version):
            handle = table(KEYS, VALUES, version)
            keys, values = op("LookupTableExport", version)(table_handle=handle, Tkeys=tf.int64, Tvalues=tf.float32)
            return tf.reduce_sum(tf.where(tf.equal(x[..., None], keys), values, 0.0), -1)

        self.check_filled(lambda x: [export(x, ""), export(x, "V2")], IDS)

    def from_file(self, x, path, types, key, value, default, version="V2", **attrs):
        handle = op("HashTable", version)(key_dtype=types[0], value_dtype=types[1])
        fill = op("InitializeTableFromTextFile", version)
        v1.add_to_collection(
            "fill", fill(table_handle=handle, filename=str(path), key_index=key, value_index=value, **attrs)
        )
        return find(handle, x, tf.constant(default, types[1]), version)

    @covers("InitializeTableFromTextFile", "InitializeTableFromTextFileV2")
    def test_text_files(self):
        (plain := self.folder / "plain.txt").write_bytes(b"cat\r\nc\nhorse")
        (columns := self.folder / "columns.txt").write_bytes(b"cat,7,0.5\nhorse,-3,1e3\n")

        def look_up(x):
            ids = self.from_file(x, plain, (tf.string, tf.int64), -2, -1, -1, "", offset=1)
            return [
                ids,
                self.from_file(ids, plain, (tf.int64, tf.string), -1, -2, "?", vocab_size=2),
                self.from_file(x, columns, (tf.string, tf.int64), 0, 1, 0, delimiter=","),
                self.from_file(x, columns, (tf.string, tf.float32), 0, 2, 0, delimiter=","),
            ]

        self.check_filled(look_up, TEXT)

    def test_bad_text_files(self):
        (self.folder / "gap.txt").write_text("a\n\nb\n")
        (self.folder / "words.txt").write_text("a\n")
        (outside := Path(self.enterContext(tempfile.TemporaryDirectory())) / "words.txt").write_text("a\n")
        (self.folder / "link.txt").symlink_to(outside)
        for path, value, message in [
            (outside, -1, "outside the model's folder"),
            ("link.txt", -1, "outside the model's folder"),
            ("absent.txt", -1, "is missing"),
            ("gap.txt", -1, "line 2"),
            ("words.txt", 1, "column 1"),
        ]:
            with tf.Graph().as_default() as graph:
                y = self.from_file(v1.placeholder(tf.string, [1]), path, (tf.string, tf.int64), -2, value, 0)
            self.assertRaisesRegex(mo.ConversionError, message, self.convert, graph, y.name)
        self.assertRaisesRegex(mo.ConversionError, "no folder", mo.convert_model, graph.as_graph_def(), output=y.name)

    def test_text_files_that_tensorflow_refuses(self):
        for number, (text, value, message) in enumerate(
            [("", -1, "is empty"), ("a\nb\na\n", -1, "entry 3 .* repeats the key 'a'"), ("a\t1_0\n", 1, "column 1")]
        ):
            (path := self.folder / f"{number}.txt").write_text(text)
            with tf.Graph().as_default() as graph, v1.Session() as session:
                y = self.from_file(v1.placeholder(tf.string, [1]), path, (tf.string, tf.int64), 0, value, 0)
                self.assertRaises(tf.errors.OpError, session.run, graph.get_collection("fill"))
            self.assertRaisesRegex(mo.ConversionError, message, self.convert, graph, y.name)

    def test_a_key_may_be_repeated_with_its_value(self):
        self.check_filled(lambda x: find(table(KEYS[[0, 1, 0]], VALUES[[0, 1, 0]]), x, 0.0), IDS)

    def test_a_private_table_is_not_the_one_that_is_shared_by_its_name(self):
        def look_up(x):
            return [find(table(KEYS, VALUES, name="t"), x, 0.0), find(table(KEYS, -VALUES, shared_name="t"), x, 0.0)]

        self.check_filled(look_up, IDS)

    def test_an_int64_input_that_is_looked_up_gets_a_warning(self):
        def warnings(x):
            look_up = lambda x: find(table(KEYS, VALUES), tf.cast(tf.reshape(x, [-1]), tf.int64), 0.0)
            return self.convert(*build_graph(look_up, [x], [x.shape])).warnings

        self.assertRegex("".join(warnings(IDS)), "input 'x0:0'.*32 bits")
        self.assertEqual(warnings(IDS.astype(np.int32)), [])

    @covers("MutableHashTable", "MutableHashTableV2", "LookupTableInsert", "LookupTableInsertV2")
    def test_mutable_tables_filled_within_an_inference(self):
        def inserted(x, values, version):
            handle = mutable(version)
            write = op("LookupTableInsert", version)(table_handle=handle, keys=KEYS[[0, 1, 0, 2, 3, 5]], values=values)
            with tf.control_dependencies([write]):
                return find(handle, x, -1.0, version)

        def imported(x, keys, values):
            handle = mutable()
            with tf.control_dependencies([raw.LookupTableImportV2(table_handle=handle, keys=KEYS, values=VALUES)]):
                write = raw.LookupTableInsertV2(table_handle=handle, keys=keys, values=values)
            with tf.control_dependencies([write]):
                return find(handle, x, -tf.cast(x, tf.float32))

        self.check(
            lambda x, keys, values: [inserted(x, values, ""), inserted(x, values, "V2"), imported(x, keys, values)],
            IDS,
            np.array([8, 7, 8, 1, 2, 3], np.int64),
            VALUES * 3,
        )

    def test_an_empty_table(self):
        def look_up(x):
            handle = mutable()
            fill = raw.LookupTableImportV2(table_handle=handle, keys=KEYS[:0], values=VALUES[:0])
            with tf.control_dependencies([fill]):
                return find(handle, x, 3.0)

        self.check(look_up, IDS)

    def test_refusals(self):
        def gathering(x):
            handle = mutable()
            with tf.control_dependencies([raw.LookupTableInsertV2(table_handle=handle, keys=x, values=VALUES)]):
                return find(handle, x, 0.0)

        def reading_the_last_inference(x):
            handle = mutable()
            with tf.control_dependencies([raw.LookupTableInsertV2(table_handle=handle, keys=KEYS, values=VALUES)]):
                found = find(handle, x, 0.0)
            with tf.control_dependencies([raw.LookupTableInsertV2(table_handle=handle, keys=KEYS, values=found)]):
                return found + 1

        self.assertIn("32 bits", self.refusal(lambda x: find(table(KEYS * 4, VALUES), x, 0.0), IDS))
        self.assertIn("nothing in the model fills", self.refusal(lambda x: find(mutable(), x, 0.0), IDS))
        self.assertIn("one inference to the next", self.refusal(gathering, KEYS))
        self.assertIn("the last one wrote", self.refusal(reading_the_last_inference, KEYS))

    def save(self, lookup_table):
        module = tf.Module()
        module.table = lookup_table
        serve = tf.function(lambda x: {"y": module.table.lookup(x)}, input_signature=[tf.TensorSpec([None], tf.string)])
        tf.saved_model.save(module, str(self.folder / "model"), serve)
        return self.folder / "model"

    def test_saved_model_with_an_asset(self):
        (words := self.folder / "words.txt").write_text("cat\nc\n")
        vocabulary = tf.lookup.TextFileInitializer(str(words), tf.string, -2, tf.int64, -1)
        model = mo.convert_model(self.save(tf.lookup.StaticHashTable(vocabulary, -1)))
        assert_same(run_model(model, {"x": TEXT[0]})[0], np.array([0, -1, 1, -1], np.int64))

    def test_a_table_in_the_checkpoint(self):
        saved = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
        saved.insert(WORDS, KEYS)
        path = self.save(saved)
        assert_same(run_model(mo.convert_model(path), {"x": TEXT[0]})[0], saved.lookup(TEXT[0]).numpy())
        self.assertTrue(mo.check(path)["agrees"])
        shutil.rmtree(path / "variables")
        self.assertRaisesRegex(mo.ConversionError, "from a checkpoint", mo.convert_model, path)

    def test_a_table_in_a_tensorflow_1_checkpoint(self):
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            saved = tf.lookup.experimental.MutableHashTable(tf.int64, tf.float32, -1, name="saved")
            y = tf.identity(saved.lookup(tf.compat.v1.placeholder(tf.int64, None, "x")), "y")
            session.run(saved.insert(KEYS, VALUES))
            prefix, want = (
                tf.compat.v1.train.Saver().save(session, str(self.folder / "m")),
                session.run(y, {"x:0": IDS}),
            )
        model = mo.convert_model(f"{prefix}.meta", input={"x": IDS.shape}, output="y")
        assert_same(run_model(model, {"x:0": IDS})[0], want)

    @covers("AnonymousHashTable")
    def test_an_anonymous_table(self):
        def look_up(x):
            handle = raw.AnonymousHashTable(key_dtype=tf.int64, value_dtype=tf.float32)
            with tf.control_dependencies([raw.LookupTableImportV2(table_handle=handle, keys=KEYS, values=VALUES)]):
                return find(handle, x, 3.0)

        self.check(look_up, IDS)
