"""Turns protobuf's text format into its binary one.

protobuf's own text parser recurses, refuses enum labels that are newer than its schema, and is many times slower on
files that hold weights.
"""

from __future__ import annotations

import codecs
import math
import re
import struct
from typing import Any, NamedTuple

from google.protobuf.descriptor import FieldDescriptor

from mo.errors import ModelError
from mo.front.tf.proto import wire

_BLANK = rb"(?:\s++|\#[^\r\n]*+)*+"
_STRING = rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_VALUE = rb"(?:(?P<open>[{<\[])|(?P<word>[-+.\w]++)|(?P<string>%s))" % _STRING
_NAME = rb"(?P<name>\w++|\[[\w./]++\])%s:?%s" % (_BLANK, _BLANK)
_START = rb"%s(?:[,;]%s)?" % (_BLANK, _BLANK)
_IN_MESSAGE = re.compile(rb"%s(?:(?P<close>[}>]|\Z)|%s%s)" % (_START, _NAME, _VALUE))
_IN_LIST = re.compile(rb"%s(?:(?P<close>\]|\Z)|%s)" % (_START, _VALUE))
_NEXT_STRING = re.compile(rb"%s(%s)" % (_BLANK, _STRING))
_SKIP = re.compile(_START)
_ESCAPES_THAT_PYTHON_SHARES = re.compile(rb"""(?:[^\\]++|\\[0-3abfnrtv\\'"])*+""")
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))")

_CLOSERS = {b"{": b"}", b"<": b">", b"[": b"]"}
_BOOLEANS = {b"true": 1, b"t": 1, b"1": 1, b"false": 0, b"f": 0, b"0": 0}
_INTEGER_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: range(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_ENUM: range(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_INT64: range(-(2**63), 2**63),
    FieldDescriptor.CPPTYPE_UINT32: range(2**32),
    FieldDescriptor.CPPTYPE_UINT64: range(2**64),
}


class _Block(NamedTuple):
    """A message or a list that is not closed yet."""

    closer: bytes
    field: Any  # the field that it is the value of; None for the whole file, or if the schema lacks it
    fields: Any  # by name, those that it may hold
    encoded: bytearray


def to_binary(text: bytes, descriptor: Any) -> bytes:
    """Encode the message in `text`, without the fields that `descriptor` lacks."""
    stack = [_Block(b"", None, descriptor.fields_by_name, bytearray())]
    position = 0
    while True:
        block = stack[-1]
        in_list = block.closer == b"]"
        item = (_IN_LIST if in_list else _IN_MESSAGE).match(text, position)
        if item is None:
            raise _syntax_error(text, position, "expected a value" if in_list else "expected a field and its value")
        start, position = position, item.end()
        if item.lastgroup == "close":
            if item["close"] != block.closer:
                raise _syntax_error(text, start, "the brackets do not match" if item["close"] else "it ends too early")
            stack.pop()
            if not stack:
                return bytes(block.encoded)
            if block.field is not None:
                stack[-1].encoded.extend(
                    block.encoded if in_list else wire.bytes_field(block.field.number, block.encoded)
                )
            continue

        field = block.field if in_list else block.fields.get(item["name"].decode())
        try:
            if item.lastgroup == "open":
                packed = None if in_list or item["open"] == b"[" else _packed_type(block, item["name"])
                stack.append(_opened_any(item["open"], block, packed) if packed else _opened(item["open"], field))
                wire.check_depth(len(stack))
            elif item.lastgroup == "string":
                literals = [item["string"]]
                while more := _NEXT_STRING.match(text, position):
                    literals.append(more[1])
                    position = more.end()
                if field is not None:
                    block.encoded.extend(_string_field(field, literals))
            elif field is not None:
                block.encoded.extend(_number_field(field, item["word"]))
        except ValueError:
            raise _syntax_error(text, start, f"{field.name!r} cannot have this value") from None


def _syntax_error(text: bytes, position: int, problem: str) -> ModelError:
    blank = _SKIP.match(text, position)
    position = blank.end() if blank else position
    line = text.count(b"\n", 0, position) + 1
    excerpt = text[position : position + 40].partition(b"\n")[0].decode(errors="replace").strip()
    return ModelError(
        f"The text is malformed, cut short, or not a TensorFlow model. Line {line}: {problem}"
        + (f", at {excerpt!r}." if excerpt else "."),
        "Correct that line, or download or export the model again.",
    )


def _opened(bracket: bytes, field: Any) -> _Block:
    if field is None or bracket == b"[":
        return _Block(_CLOSERS[bracket], field, {}, bytearray())
    if field.message_type is None:
        raise ValueError(bracket)
    return _Block(_CLOSERS[bracket], field, field.message_type.fields_by_name, bytearray())


def _packed_type(block: _Block, name: bytes) -> Any:
    """An Any may write out its message, as `[type.googleapis.com/tensorflow.AssetFileDef] {...}`."""
    if not name.startswith(b"[") or "type_url" not in block.fields:
        return None
    return block.field.message_type.file.message_types_by_name.get(name[:-1].rpartition(b".")[2].decode())


def _opened_any(bracket: bytes, block: _Block, packed: Any) -> _Block:
    return _Block(_CLOSERS[bracket], block.fields["value"], packed.fields_by_name, bytearray())


def _string_field(field: Any, literals: list[bytes]) -> bytes:
    if field.cpp_type != FieldDescriptor.CPPTYPE_STRING:
        raise ValueError(field.name)
    content = b"".join(_unescaped(literal[1:-1]) for literal in literals)
    if field.type == FieldDescriptor.TYPE_STRING:
        content.decode()  # here the error still has a line
    return wire.bytes_field(field.number, content)


def _unescaped(literal: bytes) -> bytes:
    if _ESCAPES_THAT_PYTHON_SHARES.fullmatch(literal):
        return codecs.escape_decode(literal)[0]
    return _ESCAPE.sub(_escaped_bytes, literal)


def _escaped_bytes(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, short, long, letter = escape.groups()
    if letter:
        return bytes([b"\a\b\f\n\r\t\v\\'\"?"[b"abfnrtv\\'\"?".index(letter)]])
    if short or long:
        return chr(min(int(short or long, 16), 0x110000)).encode()
    return bytes([int(octal, 8) if octal else int(hexadecimal, 16)])


def _number_field(field: Any, word: bytes) -> bytes:
    kind, tag = field.cpp_type, field.number << 3
    if kind == FieldDescriptor.CPPTYPE_DOUBLE:
        return wire.varint(tag | wire.FIXED64) + struct.pack("<d", _real(word))
    if kind == FieldDescriptor.CPPTYPE_FLOAT:
        return wire.varint(tag | wire.FIXED32) + _float32(_real(word))
    if kind == FieldDescriptor.CPPTYPE_BOOL and word.lower() in _BOOLEANS:
        number = _BOOLEANS[word.lower()]
    elif kind == FieldDescriptor.CPPTYPE_ENUM and word[:1].isalpha():
        label = field.enum_type.values_by_name.get(word.decode())
        number = label.number if label else 0  # DT_INVALID, which is refused only if the outputs need it
    else:
        number = int(word, 8 if word.lstrip(b"-").startswith(b"0") and word.lstrip(b"-").isdigit() else 0)
        if number not in _INTEGER_RANGES.get(kind, ()):
            raise ValueError(word)
        if field.type == FieldDescriptor.TYPE_SINT64:
            number = (number << 1) ^ (number >> 63)
    return wire.varint(tag | wire.VARINT) + wire.varint(number % 2**64)


def _real(word: bytes) -> float:
    has_suffix = word[-1] in b"fF" and not word.lower().endswith(b"inf")
    return float(word[:-1] if has_suffix else word)


def _float32(value: float) -> bytes:
    try:
        return struct.pack("<f", value)
    except OverflowError:
        return struct.pack("<f", math.copysign(math.inf, value))
