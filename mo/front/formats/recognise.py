"""Tells from its content what a file is, and what to do if it is not a model that we read."""

from __future__ import annotations

import contextlib
import enum
import io
import itertools
import re

from mo.errors import ModelError
from mo.front.tf.proto import wire
from mo.front.tf.proto.messages import text_head


class Format(enum.Enum):
    GRAPH_DEF = "GraphDef"
    META_GRAPH = "MetaGraph"
    SAVED_MODEL = "SavedModel"
    TFJS = "TensorFlow.js model"
    TFLITE = "TensorFlow Lite model"
    KERAS = "Keras model"
    HDF5 = "Keras HDF5 model"
    ZIP = "zip archive"
    TAR = "tar archive"


_AGAIN = "Download or export it again."
_UNPACK = "Unpack it, and pass the model that is inside."
_DIRECT = "OpenVINO reads it directly: use openvino.Core().read_model(path), or ovc."
_PYTORCH = ("a PyTorch file or another Python pickle", "For PyTorch, use openvino.convert_model on the loaded module.")
CHECKPOINT = (
    "a checkpoint, which holds weights but no graph",
    "Pass the .meta file or the SavedModel folder, or pass a GraphDef and name this with --input_checkpoint.",
)

# The pattern that a file starts with, what that makes it, and the way out.
_WRONG_BINARIES = (
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb"\x80[\x02-\x05][\x8a\x95c}(\]]", *_PYTORCH),
    (rb'.{4}\0{4}\{\s*"', "a safetensors file, which holds weights but no graph", "Pass the exported model."),
    (rb"GGUF", "a GGUF model", "Use a tool that reads GGUF, such as OpenVINO GenAI."),
    (rb"\x93NUMPY", "a NumPy array", "Pass the exported model."),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", "Pass the model."),
)
_WRONG_TEXTS = (
    (rb"version https://git-lfs", "a Git LFS pointer", "Fetch the real file: git lfs install && git lfs pull"),
    (rb"(<\?xml[^>]*>\s*)?<net\b", "OpenVINO IR already", "Load it with openvino.Core().read_model(path)."),
    (rb"(?i)<(!doctype html|html|head|body|!--)", "a web page (HTML)", "Download the file itself, by its raw link."),
    (rb"<[?\w]", "an XML document, perhaps a server's error message", _AGAIN),
    (rb"(all_)?model_checkpoint_paths?\s*:", *CHECKPOINT),
    (
        rb'\{\s*"(class_name|module)"',
        "a Keras architecture without its weights",
        "Load both in Keras, and pass the result of model.export(FOLDER).",
    ),
)
_TEXT_FORMATS = {
    b"node": Format.GRAPH_DEF,
    b"meta_info_def": Format.META_GRAPH,
    b"graph_def": Format.META_GRAPH,
    b"saved_model_schema_version": Format.SAVED_MODEL,
    b"meta_graphs": Format.SAVED_MODEL,
}
_TAR = rb"(?s)\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ\0|.{257}ustar(\0|  \0)"  # in gzip, bzip2 or xz, or plain
_TABLE_FOOTER = bytes.fromhex("57fb808b247547db")  # ends a checkpoint's index, and a whole V1 checkpoint
_ONNX_GRAPH = 7


def wrong_kind(kind: str, way_out: str) -> ModelError:
    return ModelError(f"This is not a TensorFlow model: it is {kind}.", way_out)


def recognise(data: memoryview) -> Format:
    """Whatever is nothing else is taken for a GraphDef, whose parser says what is wrong with it."""
    if not data:
        raise ModelError("The file is empty.", _AGAIN)
    head = text_head(data)
    return _binary_format(data) if head is None else _text_format(head.lstrip())


def _refuse_any_of(kinds: tuple[tuple[bytes, str, str], ...], head: bytes) -> None:
    for pattern, kind, way_out in kinds:
        if re.match(pattern, head, re.DOTALL):
            raise wrong_kind(kind, way_out)


def _text_format(head: bytes) -> Format:
    _refuse_any_of(_WRONG_TEXTS, head)
    if head.startswith(b"{"):
        return Format.TFJS
    first = re.search(rb"\b(%s)\s*[:{<]" % b"|".join(_TEXT_FORMATS), re.sub(rb"#.*", b"", head))
    return _TEXT_FORMATS[first[1]] if first else Format.GRAPH_DEF


def _binary_format(data: memoryview) -> Format:
    head = bytes(data[:512])
    if head[4:8] == b"TFL3":
        return Format.TFLITE
    if head.startswith(b"\x89HDF\r\n\x1a\n"):
        return Format.HDF5
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_format(data)
    with contextlib.suppress(ModelError):
        if found := _protobuf_format(data):
            return found
    if re.match(_TAR, head):
        return Format.TAR
    _refuse_any_of(_WRONG_BINARIES, head)
    if b"PK\x03\x04" in head:  # a .task file starts with padding, which aligns its members
        return _zip_format(data)
    if data[-8:] == _TABLE_FOOTER:
        raise wrong_kind(*CHECKPOINT)
    if _is_onnx(data):
        raise wrong_kind("an ONNX model", _DIRECT)
    return Format.GRAPH_DEF


def _zip_format(data: memoryview) -> Format:
    import zipfile

    try:
        # The list of members is at the end, and the reader allows for whatever is missing before it.
        names = zipfile.ZipFile(io.BytesIO(data[-(16 << 20) :])).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise ModelError(
            "The file is a zip archive, or a .keras file, that is damaged or cut short.", _AGAIN
        ) from error
    if {"config.json", "metadata.json"} <= set(names) and any(name.startswith("model.weights") for name in names):
        return Format.KERAS
    if any(name.endswith("/data.pkl") for name in names):
        raise wrong_kind(*_PYTORCH)
    return Format.ZIP


def _first_fields(data: memoryview) -> list[tuple[int, int, memoryview]]:
    """The number, wire type and content of enough fields to tell messages apart."""
    return [(number, kind, data[at:end]) for number, kind, _, at, end in itertools.islice(wire.fields(data), 16)]


def _parts(data: memoryview, wanted: int) -> list[memoryview]:
    return [content for number, kind, content in _first_fields(data) if (number, kind) == (wanted, wire.BYTES)]


def _is_graph(data: memoryview) -> bool:
    """Whether field 1 is a node, with the name of an op in its field 2."""
    with contextlib.suppress(ModelError):
        return any(re.fullmatch(rb"[\w>.-]+", op) for node in _parts(data, 1)[:1] for op in _parts(node, 2))
    return False


def _protobuf_format(data: memoryview) -> Format | None:
    """A MetaGraph has its graph in field 2, and a SavedModel its MetaGraphs."""
    if _is_graph(data):
        return Format.GRAPH_DEF
    for part in _parts(data, 2)[:1]:
        if _is_graph(part):
            return Format.META_GRAPH
        if any(map(_is_graph, _parts(part, 2))):
            return Format.SAVED_MODEL
    return None


def _is_onnx(data: memoryview) -> bool:
    with contextlib.suppress(ModelError):
        return data[0] == 1 << 3 | wire.VARINT and bool(_parts(data, _ONNX_GRAPH))
    return False
