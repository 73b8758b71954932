"""Text: changing, cutting, splitting and joining strings, and counting tokens."""

import tensorflow as tf

from ..program import ANY
from .table import SERVING, TEXT, generator

ATOMS = ("a", "c", "t", " ", "é", r"\x00", ".", r"\w", r"\W", r"\s", "[a-c]", "[^a]", "[^é-猫]", "[[:punct:]]")
SEPARATORS = ("", " ", "a", "\0", "\0\0", "at", "é")


def pattern(p):
    """Only the last class of a branch repeats, so that nothing backtracks."""

    def branch():
        atoms = "".join(p.choice(*ATOMS) for _ in range(p.integer(1, 2)))
        return "^" * p.chance(0.2) + atoms + p.choice("", "", "+", "{2}", "{1,3}") + "$" * p.chance(0.2)

    return "|".join(branch() for _ in range(p.integer(1, 2)))


def parts(function):
    return lambda *operands: tf.nest.flatten(function(*operands), expand_composites=True)


@generator(1.5, TEXT)
def case_or_strip(p):
    p.apply(p.choice(tf.strings.lower, tf.strings.upper, tf.strings.strip), p.pick())


@generator(1, TEXT)
def substring(p):
    options = p.choice(0, 0, 1, -1), p.integer(-1, 4), p.choice("BYTE", "UTF8_CHAR")
    p.apply(lambda x: tf.strings.substr(x + "é", *options), p.pick())


@generator(2, TEXT)
def regex_replace(p):
    options = pattern(p), p.choice("", " ", r"<\0>", "猫"), p.chance(0.8)
    p.apply(lambda x: tf.strings.regex_replace(x, *options), p.pick())


@generator(1, TEXT)
def regex_full_match(p):
    expression = pattern(p)
    p.apply(lambda x: tf.strings.regex_full_match(x, expression), p.pick())


@generator(1.5, TEXT)
def join(p):
    x, separator = p.pick(), p.choice(*SEPARATORS)
    if p.chance():
        p.apply(tf.add, x, p.partner(x))
    else:
        p.apply(lambda *operands: tf.strings.join(operands, separator), x, p.like(x))


@generator(1, TEXT)
def reduce_join(p):
    x = p.pick(ANY, [1, 2, 3])
    options = p.axes(x.rank, 1), p.chance(), p.choice(*SEPARATORS)
    p.apply(lambda x: tf.strings.reduce_join(x, *options), x)


@generator(0.5, TEXT)
def segment_join(p):
    separator = p.choice(*SEPARATORS)

    def by_length(x):
        return tf.strings.unsorted_segment_join(x, tf.minimum(tf.strings.length(x), 3), 4, separator)

    p.apply(by_length, p.pick(ANY, [1, 2]))


@generator(2, TEXT)
def split(p):
    separator, limit, skip = p.choice(*SEPARATORS), p.choice(-1, -1, 0, 1, 2), p.chance()
    if p.chance(0.7):
        p.apply(lambda x: tf.strings.split(x, separator, limit).to_tensor(), p.pick(ANY, [1, 2]))
    else:
        p.apply(lambda x: tf.raw_ops.StringSplit(input=x, delimiter=separator, skip_empty=skip), p.pick(ANY, [1]))


@generator(1, TEXT)
def ngrams(p):
    options = p.integers(p.integer(1, 2), 1, 3), p.choice(*SEPARATORS), p.choice(None, ("<", ">"))
    p.apply(parts(lambda x: tf.strings.ngrams(tf.strings.split(x, "a"), *options)), p.pick(ANY, [1]))


@generator(1.5, TEXT)
def characters(p):
    function = p.choice(
        lambda x: tf.strings.unicode_split(x, "UTF-8"),
        lambda x: tf.strings.unicode_decode_with_offsets(x, "UTF-8", errors="ignore"),
        lambda x: tf.strings.unicode_transcode(x, "UTF-8", "UTF-8"),
    )
    p.apply(parts(function), p.pick(ANY, [1]))


@generator(1, SERVING)
def count(p):
    layout = p.choice(tf.identity, tf.sparse.from_dense, lambda x: tf.RaggedTensor.from_tensor(x, padding=0))
    function = p.choice(tf.math.bincount, tf.sparse.bincount)
    options = {"axis": -1, "maxlength": p.integer(1, 9), "binary_output": p.chance()}
    p.apply(parts(lambda x: function(layout(tf.abs(x)), **options)), p.pick(["int32"], [2]))
