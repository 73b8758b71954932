"""TensorFlow's messages, from binary or text files."""

from __future__ import annotations

import codecs
import re
from typing import Any

from mo.front.tf.proto import wire
from mo.front.tf.proto.schema import message_class
from mo.ir.mapped import fetch_bytes

_HEAD = 1 << 16
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# A binary message has these in its first tags: a node's op, for one, follows the byte 0x12.
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def parse_message(name: str, data: memoryview, payloads: wire.Payloads) -> Any:
    """The message `name` of tensorflow.proto. Large tensors of a binary file stay in it: see `payloads.restore`."""
    message_type = message_class(name)
    if text_head(data) is None:
        return wire.parse(message_type, data, payloads)
    from mo.front.tf.proto.text import to_binary

    return wire.decode(message_type, to_binary(_as_utf8(fetch_bytes(data)), message_type.DESCRIPTOR))


def text_head(data: memoryview) -> bytes | None:
    """The start of a text file, in UTF-8, or None if the file is binary."""
    head = _as_utf8(fetch_bytes(data[:_HEAD]))
    return None if _CONTROL.search(head, 0, 1024) else head


def _as_utf8(text: bytes) -> bytes:
    encoding = next((encoding for mark, encoding in _BYTE_ORDER_MARKS.items() if text.startswith(mark)), None)
    return text.decode(encoding, "replace").encode() if encoding else text
