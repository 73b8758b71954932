import random
import unittest

import numpy as np
import tensorflow as tf

from extensions.front.tf.strings._tokenizers import regex_full_match, regex_replace
from extensions.front.tf.strings._unicode_case import change_case
from mo.errors import UnsupportedError
from mo.ir.types import string
from mo.middle.legalize import legalize
from mo.model import Model
from mo.ops.builder import Builder
from mo.progress import Progress
from mo.target import Target
from unit_tests.utils.oracle import compile_model, run_compiled
from unit_tests.utils.tokenizers import needs_tokenizers

PIECES = [*(c.encode() for c in "aaabbAkKs_1 .\n\v\0\1éß\u212a\u017f\xa0٣中、😀Σ"), b"\xff", b"\x80", b"\xe2\x82"]


def texts(count, pieces=PIECES):
    rng = random.Random(0)
    return [b"", *(b"".join(rng.choices(pieces, k=rng.randrange(9))) for _ in range(count))]


def model_of(function, cases):
    """An output for each case: `function(builder, strings, *case)`."""
    b = Builder()
    x = b.parameter("x", string, [None], ["x"])
    for n, case in enumerate(cases):
        b.result(function(b, x, *case), [f"y{n}"])
    return Model(b.graph, False, [], legalized=legalize(b.graph, Target(), [], Progress()))


class TextTest(unittest.TestCase):
    def compare(self, function, reference, cases, strings):
        compiled = compile_model(model_of(function, cases))
        for batch in strings, [], [b""], strings[:3]:
            results = run_compiled(compiled, {"x": np.array(batch, object)})
            for case, got in zip(cases, results, strict=True):
                want = reference(tf.constant(batch, tf.string), *case).numpy()
                wrong = [row for row in zip(batch, got, want, strict=True) if row[1] != row[2]]
                with self.subTest(case=case):
                    self.assertEqual(wrong[:3], [])


class ChangeCaseTest(TextTest):
    def test_every_character_final_sigmas_nuls_and_invalid_bytes(self):
        every = ["".join(map(chr, range(n, n + 64))).encode() for n in range(64, 0x1F000, 64) if n >> 11 != 0x1B]
        pieces = [c.encode() for c in "ΣΣΣAa.ʰ 1İßŉ\0\U00010400"] + [b"\xe2\x82", b"\x80", b"\xed\xa0\x80", b"\xf0\x9f"]

        def reference(x, lower):
            return (tf.strings.lower if lower else tf.strings.upper)(x, "utf-8")

        self.compare(change_case, reference, [(True,), (False,)], texts(1000, pieces) + every)


@needs_tokenizers
class RegexTest(TextTest):
    def replace(self, *cases, strings=None, replace_global=True):
        encoded = [(pattern.encode(), rewrite.encode(), replace_global) for pattern, rewrite in cases]
        self.compare(regex_replace, tf.strings.regex_replace, encoded, strings or texts(500))

    def test_classes(self):
        patterns = r"\s+ \W \d . (?s). [^a-k\s] [[:^alpha:]1] \pL \P{L} [^\p{Han}\p{Nd}] []\x01-] (?i)[k-s]|É (?i)\W"
        self.replace(*((pattern, "<>") for pattern in patterns.split()))

    def test_anchors_and_empty_matches(self):
        patterns = r"$ .$ (?m)^ (?m)$ ^a \b a\B a* a*? |a b?|a (?U)a+ a{2,}|b{,2}"
        self.replace(*((pattern, "-") for pattern in [*patterns.split(), ""]))

    def test_rewrites(self):
        self.replace(
            ("(a)|(b)", r"[\2\1]"),
            ("(?P<x>a)(b)?", r"\0$1\\1\2"),
            (r"\Qa.\E|.", ""),
            ("(?:(a)|b)+", r"\1"),
            (".", "a text that is far more than four times as long\1\0"),
        )

    def test_the_first_match_only(self):
        self.replace(("a+", r"<\0>"), ("b*", "long enough"), replace_global=False)

    def test_long_strings(self):
        strings = [b"ab" * 300, b"a." * 300 + b"a", b"<" + b"x" * 100_000 + b">"]
        self.replace(("(?:ab|c)+", "-"), (r"\w+(\.\w+)+", "-"), ("<.*?>", ""), ("<[^>]*>", ""), strings=strings)

    def test_the_inference_fails_where_pcre2_gives_up(self):
        compiled = compile_model(model_of(regex_replace, [(b"(?:ab|c)+", b"-", True)]))
        self.assertEqual(run_compiled(compiled, {"x": np.array([b"x", b"abab"], object)})[0].tolist(), [b"x", b"-"])
        with self.assertRaisesRegex(RuntimeError, "too_long"):
            run_compiled(compiled, {"x": np.array([b"x", b"ab" * 20_000], object)})

    def test_full_match(self):
        cases = [(pattern,) for pattern in (b"", b".*", b"a|ab", rb"\w+$", rb"[^a]*?", rb"\x01")]
        self.compare(regex_full_match, tf.strings.regex_full_match, cases, texts(500))


class RefusalTest(unittest.TestCase):
    def test_what_pcre2_would_get_wrong_or_re2_rejects(self):
        for pattern, rewrite, cause in [
            (rb"(a*)*", b"", "may be empty"),
            (rb"(\w+\s?)+$", b"", "backtracks"),
            (rb"\C", b"", "escape"),
            (rb"\B", b"", "between the bytes"),
            (rb"(?=a)", b"", "RE2 has no"),
            (rb"a++", b"", "RE2 has no"),
            (rb"(a", b"", "parenthesis"),
            (rb"[a", b"", "bracket"),
            (rb"\p{Klingon}", b"", "property"),
            (rb"(?:[a-z][0-9]){1000}", b"", "too large"),
            (b"(" * 5000, b"", "nested"),
            (b"\xff", b"", "UTF-8"),
            (b"a", rb"\1", "does not have"),
            (b"a", rb"\n", "backslash"),
            (b"a", rb"\0" * 5, "buffer"),
        ]:
            with self.subTest(pattern=pattern[:20]), self.assertRaisesRegex(UnsupportedError, cause):
                model_of(regex_replace, [(pattern, rewrite, True)])

    def test_constant_strings(self):
        b = Builder()
        with self.assertRaisesRegex(UnsupportedError, "to a constant"):
            regex_full_match(b, b.const([b"a"], string), b"a|b+")
