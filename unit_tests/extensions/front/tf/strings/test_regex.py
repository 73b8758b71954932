import tensorflow as tf

from mo.extensions.front.tf.strings._patterns import parse
from unit_tests.utils.oracle import DYNAMIC, covers
from unit_tests.utils.text import SENTENCES, TextTest, noisy_strings, strings
from unit_tests.utils.tokenizers import needs_tokenizers

KERAS_PUNCTUATION = r'[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']'


class RegexTest(TextTest):
    @covers("StaticRegexReplace", "RegexReplace")
    def test_classes_literals_and_repeats(self):
        def replace(x):
            spaced = tf.strings.regex_replace(x, tf.constant(r"\s+"), tf.constant(" "))
            return spaced, tf.strings.regex_replace(tf.strings.regex_replace(x, "<br />", " "), KERAS_PUNCTUATION, "")

        self.check_text(replace)

    def test_characters_are_those_of_re2_even_in_malformed_utf8(self):
        cases = [("[^ a-z.?!,¿]", ""), ("([.?!,¿])", r" \1 "), (r"\W", "é"), (r"[\x{800}-\x{10FFFF}].", r"\0\\\0")]
        self.check_text(lambda x: [tf.strings.regex_replace(x, *case) for case in cases], modes=[DYNAMIC])

    def test_matches_are_leftmost_and_do_not_overlap(self):
        patterns = ["<[^>]*>", "aa|a,?b|a", r"^\s+|[[:punct:]]+$", r"[]a-]{2,3}", r"\d?[^\d\x00-/]"]

        def replace(x):
            first_only = tf.strings.regex_replace(x, "[ab]+", r"(\0)", replace_global=False)
            return first_only, [tf.strings.regex_replace(x, pattern, r"(\0)") for pattern in patterns]

        self.check_text(replace, modes=[DYNAMIC])

    @covers("StaticRegexFullMatch", "RegexFullMatch")
    def test_full_match(self):
        def match(x):
            patterns = [r"\d+\.\d*|a|", tf.constant(r"[^a]*a.*"), r"(?:^\S{2,}$)"]
            return [tf.strings.regex_full_match(x, pattern) for pattern in patterns]

        self.check_text(match)

    def test_other_patterns_are_not_taken_for_simple_ones(self):
        backtracking = [
            ".*a",
            "a?b?a",
            "a+?",
            "(a)(b)",
            "(ab)+",
            "(?i)a",
            r"\bcat",
            r"\pL",
            "a$b",
            "a^",
            r"\Qa\E",
            r"\1",
        ]
        invalid = ["[a", "a)", "[b-a]", "*", "a**", "a{2,1}", "a{1001}", "[[:cat:]]", r"[a-\d]", "\\", r"\x{110000}"]
        for pattern in backtracking + invalid:
            self.assertIsNone(parse(pattern.encode()), pattern)

    @needs_tokenizers
    def test_other_patterns_use_openvino_tokenizers(self):
        self.onnx_lacks = "replaces the matches"

        def general(x):
            swapped = tf.strings.regex_replace(tf.strings.lower(x), r"(\w)(a+)", r"\2\1")
            return tf.strings.split(swapped).values, tf.strings.regex_full_match(x, ".*a.*")

        valid = strings(*(text.decode(errors="ignore").encode() for text in noisy_strings(200)))
        self.check(
            general, SENTENCES, also=[(valid,), (strings(b"a\xff", b"\xe2\x82ba"),), (strings(),)], modes=[DYNAMIC]
        )
