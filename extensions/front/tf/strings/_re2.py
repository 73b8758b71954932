"""Translates a regular expression from RE2, which TensorFlow uses, to PCRE2, which openvino-tokenizers uses.

Every class, anchor and flag is written out, because the two libraries give `\\s`, `\\w`, `\\b` and `$` other meanings.
The result matches escaped text: the bytes of invalid UTF-8, and those of `MARKERS`, are moved up by `ESCAPED`.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from mo.errors import UnsupportedError

ESCAPED = 0x10FF00  # the last code points for private use
MARKERS = range(1, 9)  # control characters, which are then free to stand for the texts of a rewrite

Ranges = list[tuple[int, int]]

_LAST = 0x10FFFF
_MOST_NESTING = 60  # PCRE2 allows 250 parentheses, and a group may become two
_MOST_BYTES = 60_000  # of a compiled pattern, for which PCRE2 has 64 KiB
POSIX_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "ascii": "\0\x7f",
    "blank": "\t\t  ",
    "cntrl": "\0\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\r  ",
    "upper": "AZ",
    "word": "09AZaz__",
    "xdigit": "09AFaf",
}
PERL_CLASSES = {"d": POSIX_CLASSES["digit"], "s": "\t\n\f\r  ", "w": POSIX_CLASSES["word"]}
_PROPERTY_RANGES = {"Any": "\0\U0010ffff", "Cc": "\0\x1f\x7f\x9f"}
# PCRE2 leaves the text as it is if it does not know a name, so only these are passed on.
_CATEGORIES = r"Cf|L[lmotu]?|M[cen]?|N[dlo]?|P[cdefios]?|S[ckmo]?|Z[lps]?"
_SCRIPTS = (
    "Arabic|Armenian|Bengali|Bopomofo|Cyrillic|Devanagari|Ethiopic|Georgian|Greek|Gujarati|Gurmukhi|Han|Hangul|Hebrew|"
    "Hiragana|Inherited|Kannada|Katakana|Khmer|Lao|Latin|Malayalam|Mongolian|Myanmar|Oriya|Sinhala|Tamil|Telugu|Thai|Tibetan"
)
_WORD = "[0-9A-Za-z_]"
_ASSERTIONS = {
    "A": r"\A",
    "z": r"\z",
    "b": f"(?(?<={_WORD})(?!{_WORD})|(?={_WORD}))",
    "B": f"(?(?<={_WORD})(?={_WORD})|(?!{_WORD}))",
}
CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v", strict=True))


class Translated(NamedTuple):
    text: str
    shortest: int  # the fewest characters that it matches
    size: int  # an upper bound on its compiled bytes
    copies: int = 0  # how often the rewrite can copy one character of the match
    is_run: bool = False  # it may match as one unbounded repetition and nothing else


def refusal(pattern: bytes, cause: str) -> UnsupportedError:
    shown = pattern.decode(errors="backslashreplace")
    way_out = "Simplify it, or apply it before the model and cut the model there with --input."
    return UnsupportedError(f"The regular expression {shown[:200]!r} cannot be converted: {cause}.", way_out)


def translate(pattern: bytes, references: Collection[int] = ()) -> Translated:
    """Only the groups in `references` capture, and group 1 is named `g1`."""
    parser = _Parser(pattern, references)
    result = parser.alternation("", 0)
    if parser.position < len(parser.text):
        raise refusal(pattern, "it has an unmatched parenthesis")
    if max(references, default=0) > parser.groups:
        raise refusal(pattern, "the rewrite refers to a group that it does not have")
    if result.size > _MOST_BYTES:
        raise refusal(pattern, "it is too large for PCRE2")
    if not result.shortest and _ASSERTIONS["B"] in result.text:
        raise refusal(pattern, r"RE2 finds an empty match of \B between the bytes of one character")
    return result


def _ranges(bounds: str) -> Ranges:
    return list(zip(map(ord, bounds[::2]), map(ord, bounds[1::2]), strict=True))


def _complement(ranges: Ranges) -> Ranges:
    gaps, start = [], 0
    for low, high in [*sorted(ranges), (_LAST + 1, _LAST + 1)]:
        if start < low:
            gaps.append((start, low - 1))
        start = max(start, high + 1)
    return gaps


def _holds(ranges: Ranges, code: int) -> bool:
    return any(low <= code <= high for low, high in ranges)


@functools.cache
def _case_orbits() -> list[list[int]]:
    """The sets of characters that are equal under simple case folding."""
    orbits: dict[str, list[int]] = {}
    for character in map(chr, range(0x20000)):
        if character.casefold() != character or character.upper() != character:
            orbits.setdefault(character.casefold(), []).append(ord(character))
    return [orbit for orbit in orbits.values() if len(orbit) > 1]


def _folded(ranges: Ranges, flags: str) -> Ranges:
    if "i" not in flags:
        return ranges
    matched = (orbit for orbit in _case_orbits() if any(_holds(ranges, code) for code in orbit))
    return ranges + [(code, code) for orbit in matched for code in orbit]


def _class(ranges: Ranges, properties: Iterable[str] = (), negated: bool = False) -> Translated:
    """No property holds a marker or an escaped byte, and no class matches a byte of invalid UTF-8."""
    markers = [(ESCAPED + code, ESCAPED + code) for code in MARKERS if _holds(ranges, code)]
    surrogates = (0xD800, 0xDFFF)
    listed = _complement([*_complement(ranges), surrogates, (ESCAPED, _LAST)]) + markers
    if negated:
        listed += _complement([(0, ESCAPED - 1), (ESCAPED + MARKERS[0], ESCAPED + MARKERS[-1])])
    items = [rf"\x{{{low:x}}}" + (rf"-\x{{{high:x}}}" if high > low else "") for low, high in listed]
    items += properties
    if not negated and len(listed) == len(items) == 1 and listed[0][0] == listed[0][1]:
        return Translated(items[0], 1, 1 + len(chr(listed[0][0]).encode()))
    return Translated(f"[{'^' * negated}{''.join(items)}]" if items else r"[^\s\S]", 1, 40 + 9 * len(items))


class _Parser:
    def __init__(self, pattern: bytes, references: Collection[int]) -> None:
        self.pattern, self.references = pattern, list(references)
        self.position = self.groups = 0
        try:
            self.text = pattern.decode()
        except UnicodeDecodeError:
            raise refusal(pattern, "it is not valid UTF-8") from None

    def take(self, expression: str) -> re.Match[str] | None:
        if found := re.compile(expression, re.DOTALL | re.ASCII).match(self.text, self.position):
            self.position = found.end()
        return found

    def alternation(self, flags: str, depth: int) -> Translated:
        if depth > _MOST_NESTING:
            raise refusal(self.pattern, f"its groups are nested more than {_MOST_NESTING} deep")
        branches: list[list[Translated]] = [[]]
        while self.text[self.position : self.position + 1] not in ("", ")"):
            if self.take(r"\|"):
                branches.append([])
            elif found := self.take(r"\(\?([imsU]*)(?:-([imsU]+))?\)"):
                flags = _changed(flags, found)
            else:
                *others, last = self.atoms(flags, depth) or [Translated("", 0, 0)]
                branches[-1] += [*others, self.repeated(last, flags)]
        lengths = [sum(part.shortest for part in branch) for branch in branches]
        parts = list(itertools.chain(*branches))
        return Translated(
            "|".join("".join(part.text for part in branch) for branch in branches),
            min(lengths),
            sum(part.size for part in parts) + 3 * len(branches),
            max((part.copies for part in parts), default=0),
            any(x.is_run and x.shortest == n for branch, n in zip(branches, lengths, strict=True) for x in branch),
        )

    def repeated(self, atom: Translated, flags: str) -> Translated:
        found = self.take(r"(?:([*+?])|\{(0|[1-9]\d{0,3})(,(0|[1-9]\d{0,3})?)?\})(\??)")
        if not found:
            return atom
        least = int(found[2] or found[1] == "+")
        most = 1 if found[1] == "?" else int(found[4]) if found[4] else None if found[1] or found[3] else least
        if not atom.text or (most is not None and most < least):
            raise refusal(self.pattern, f"{found[0]} is not a valid repetition")
        if most is None and not atom.shortest:
            raise refusal(self.pattern, "it repeats what may be empty, which RE2 and PCRE2 end differently")
        if most is None and atom.is_run:
            raise refusal(self.pattern, "it repeats a repetition, on which PCRE2 backtracks until it gives up")
        is_class = atom.text.startswith(("[", r"\x"))
        lazy = "?" * (bool(found[5]) != ("U" in flags))
        text = f"{atom.text if is_class else f'(?:{atom.text})'}{{{least},{'' if most is None else most}}}{lazy}"
        size = 2 * atom.size + 6 if is_class else (atom.size + 14) * (most or least + 1)
        return Translated(text, atom.shortest * least, size, atom.copies, most is None or atom.is_run)

    def atoms(self, flags: str, depth: int) -> list[Translated]:
        if found := self.take(r"\((?:\?([imsU]*)(?:-([imsU]+))?(:)|\?P?<\w+>|(?!\?))"):
            return [self.group(found, flags, depth)]
        if found := self.take(r"\\Q(.*?)(?:\\E|\Z)"):
            return [_class(_folded(_ranges(character * 2), flags)) for character in found[1]]
        if found := self.take(r"\\([AzbB])"):
            return [Translated(_ASSERTIONS[found[1]], 0, 140)]
        if self.take(r"\^"):
            return [Translated(r"(?<![^\n])" if "m" in flags else r"\A", 0, 16)]
        if self.take(r"\$"):
            return [Translated(r"(?![^\n])" if "m" in flags else r"\z", 0, 16)]
        if self.take(r"\."):
            return [_class(_complement([] if "s" in flags else _ranges("\n\n")))]
        if found := self.take(r"\[(\^?)"):
            return [self.bracketed(bool(found[1]), flags)]
        if found := self.take(r"[(*+?]|\{\d+(,\d*)?\}"):
            raise refusal(self.pattern, f"RE2 has no {found[0]!r} at position {found.start()}")
        ranges, properties = self.named_class(flags) or (_folded([(code := self.character(), code)], flags), [])
        if properties and properties[0].startswith(r"\P"):
            return [_class([], [r"\p" + properties[0][2:]], negated=True)]
        return [_class(ranges, properties)]

    def group(self, opening: re.Match[str], flags: str, depth: int) -> Translated:
        self.groups += not opening[3]
        copies = 0 if opening[3] else self.references.count(self.groups)
        start = f"(?<g{self.groups}>" if copies else "(?:"
        inner = self.alternation(_changed(flags, opening), depth + 1)
        if not self.take(r"\)"):
            raise refusal(self.pattern, "it has an unmatched parenthesis")
        return inner._replace(text=f"{start}{inner.text})", size=inner.size + 8, copies=inner.copies + copies)

    def bracketed(self, negated: bool, flags: str) -> Translated:
        ranges: Ranges = []
        properties: list[str] = []
        start = self.position
        while self.position == start or not self.take(r"\]"):
            if found := self.take(r"\[:(\^?)(.*?):\]"):
                if found[2] not in POSIX_CLASSES:
                    raise refusal(self.pattern, f"RE2 has no class {found[0]}")
                ranges += _named(POSIX_CLASSES[found[2]], bool(found[1]), flags)
            elif named := self.named_class(flags):
                ranges += named[0]
                properties += named[1]
            else:
                low = self.character()
                high = self.character() if self.take(r"-(?!\])") else low
                if high < low:
                    raise refusal(self.pattern, "a range of characters ends before it starts")
                ranges += _folded([(low, high)], flags)
        if any(name.startswith(r"\P") for name in properties):
            raise refusal(self.pattern, "it negates a Unicode property inside brackets")
        return _class(ranges, properties, negated)

    def named_class(self, flags: str) -> tuple[Ranges, list[str]] | None:
        if found := self.take(r"\\([dswDSW])"):
            return _named(PERL_CLASSES[found[1].lower()], found[1].isupper(), flags), []
        if not (found := self.take(r"\\([pP])(?:\{(\^?)(\w*)\}|(\w))")):
            return None
        name, negated = found[3] or found[4] or "", (found[1] == "P") != bool(found[2])
        if name in _PROPERTY_RANGES:
            return _named(_PROPERTY_RANGES[name], negated, flags), []
        if not re.fullmatch(f"{_CATEGORIES}|{_SCRIPTS}", name):
            raise refusal(self.pattern, f"the Unicode property {name!r} is not supported")
        if "i" in flags and not re.fullmatch("[PZ].?|Nd", name):
            raise refusal(self.pattern, f"PCRE2 does not ignore the case of the Unicode property {name!r}")
        # Without `sc:`, PCRE2 would add the characters that the script shares with others.
        return [], [rf"\{'P' if negated else 'p'}{{{'sc:' * (len(name) > 2)}{name}}}"]

    def character(self) -> int:
        if found := self.take(r"\\(0[0-7]{0,2}|[1-7][0-7]{1,2})"):
            return int(found[1], 8)
        if found := self.take(r"\\x(?:([0-9A-Fa-f]{2})|\{0*((?:10|[0-9A-Fa-f])?[0-9A-Fa-f]{1,4})\})"):
            return int(found[1] or found[2], 16)
        if found := self.take(r"\\([afnrtv])"):
            return ord(CONTROLS[found[1]])
        if found := self.take(r"\\(?![0-9A-Za-z])([\x00-\x7f])|([^\\])"):
            return ord(found[1] or found[2])
        rest = self.text[self.position : self.position + 2]
        raise refusal(self.pattern, f"the escape {rest} is not supported" if rest else "it has an unmatched bracket")


def _named(bounds: str, negated: bool, flags: str) -> Ranges:
    ranges = _folded(_ranges(bounds), flags)
    return _complement(ranges) if negated else ranges


def _changed(flags: str, group: re.Match[str]) -> str:
    return "".join(set(flags + (group[1] or "")).difference(group[2] or ""))
