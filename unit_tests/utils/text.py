"""Awkward strings, and a check of a string op on them."""

import numpy as np

from unit_tests.utils.oracle import OracleTest

_PIECES = (
    *(bytes([byte]) for byte in b"aaabbAZz019   \t\n\v,,.:-!<>[]\\\0"),
    *(word.encode() for word in ("é", "É", "¿", "€", "猫", "🐈", "\ufffd", "<br />", "ab")),
    # Malformed UTF-8: stray and truncated sequences, overlong forms, a surrogate, and too large a code point.
    *(b"\xff", b"\x80", b"\xc3", b"\xe2\x82", b"\xf0\x9f\x90", b"\xc0\xaf", b"\xe0\x80\xaf", b"\xf0\x80\x80\xaf"),
    *(b"\xed\xa0\x80", b"\xf4\x90\x80\x80"),
)


def strings(*texts):
    return np.array(texts, object)


def noisy_strings(count, longest=9, seed=0):
    rng = np.random.default_rng(seed)
    choices = (rng.integers(0, len(_PIECES), rng.integers(0, longest + 1)) for _ in range(count))
    return strings(*(b"".join(_PIECES[n] for n in chosen) for chosen in choices))


SENTENCES = strings(b"The cat, the HAT!", b"", b"  a  b ", "¿Qué <br />tal?".encode(), b",,aaaaa,", b"12.5")


class TextTest(OracleTest):
    def check_text(self, function, **options):
        """Check a function of a vector of strings, also on noise, on empty strings and on none."""
        others = noisy_strings(400), strings(), strings(b""), strings(b" ", b""), SENTENCES[:1]
        return self.check(function, SENTENCES, also=[(texts,) for texts in others], **options)
