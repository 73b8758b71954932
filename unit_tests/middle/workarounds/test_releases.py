import unittest

from mo.errors import UnsupportedError
from mo.ir.dump import dump
from mo.ir.types import INT_MAX, f32, i32, string
from mo.middle.legalize import legalize
from mo.middle.workarounds.releases import oldest_release
from mo.ops.builder import Builder
from mo.ops.indexing import Roll, ScatterNDUpdate
from mo.ops.nesting import repeat
from mo.progress import Progress
from mo.target import LATEST, OLDEST, Target


def legalized(function, dtype, version=LATEST):
    b = Builder()
    b.origin = "node"
    b.result(function(b, b.parameter("x", dtype, [4]), b.parameter("y", i32, [4])), ["z"])
    return legalize(b.graph, Target(version), [], Progress())


def scatter(b, x, y):
    return b(ScatterNDUpdate(x, b.unsqueeze(y, [1]), x, "sum"))


def grow(b, x, y):
    return repeat(b, b.gather(y, 0), [b.const([], f32)], lambda body, _, kept: [body.concat([kept, x], 0)])[0]


class OldestReleaseTest(unittest.TestCase):
    def test_plain_layers_run_on_any(self):
        graph = legalized(lambda b, x, y: b.select(b.less(y, 3), x, 0), f32)
        self.assertEqual(oldest_release(graph), (OLDEST, OLDEST))

    def test_a_new_op_that_can_be_lowered(self):
        self.assertEqual(oldest_release(legalized(scatter, f32)), ((2024, 6), OLDEST))
        self.assertEqual(oldest_release(legalized(scatter, f32, OLDEST)), (OLDEST, OLDEST))

    def test_a_bug_counts_and_the_graph_stays_as_it_was(self):
        graph = legalized(Builder.equal, i32)
        before = dump(graph)
        self.assertEqual(oldest_release(graph), ((2026, 5), OLDEST))
        self.assertEqual(dump(graph), before)

    def test_large_keys_are_compared_exactly_on_the_release_of_the_tokenizers(self):
        for key, oldest in (2**24 + 1, OLDEST), (-(2**30), OLDEST), (INT_MAX, LATEST):
            graph = legalized(lambda b, x, y, key=key: b.equal(x, b.gather(b.const([1, key], i32), y)), i32)
            self.assertEqual(oldest_release(graph)[0], oldest)

    def test_what_cannot_be_avoided(self):
        self.assertEqual(oldest_release(legalized(Builder.gather, string)), ((2026, 4), (2026, 4)))


class RefusalTest(unittest.TestCase):
    def test_names_the_node_and_a_release_that_is_accepted(self):
        cases = {
            "string tensors": (Builder.gather, string, (2026, 4)),
            "roll": (lambda b, x, y: b(Roll(x, y, y)), f32, (2025, 4)),
            "empty vector": (grow, f32, (2025, 4)),
            "empty constant": (lambda b, x, y: b.const([], f32), f32, (2025, 4)),
        }
        for cause, (function, dtype, first) in cases.items():
            with self.subTest(cause):
                with self.assertRaisesRegex(UnsupportedError, f"(?s)'node'.*{cause}.*version {first[0]}.{first[1]}"):
                    legalized(function, dtype, (2024, 6))
                legalized(function, dtype, first)
