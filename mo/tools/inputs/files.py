"""Reads the files that hold a model's inputs: .npy, .npz, .pb, text, images, audio, TFRecord files and test cases."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from mo.errors import INSTALL_CHECK_EXTRA, ConversionError, OptionError
from mo.ir.types import is_float, shape_text, string, type_name
from mo.model import Model, Port
from mo.options import Options
from mo.options.inputs import parse_inputs
from mo.options.options import answers_to
from mo.tools.inputs.limits import MAX_ELEMENTS
from mo.tools.inputs.numpy_files import read_arrays
from mo.tools.inputs.tensor_files import read_data_sets, read_tensor

Feed = dict[str, np.ndarray]

_IMAGES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
_RECORDS = re.compile(r"\.(tfrecords?|tfrec|records?)(-\d+-of-\d+)?$", re.IGNORECASE)
_IMAGE_MODES = {1: "L", 3: "RGB", 4: "RGBA"}
_BOOLEANS = {"true": 1, "false": 0}
_COMMENT = re.compile(r"#+(\s.*|$)")  # but not a spreadsheet's #N/A
_AMBIGUOUS_COMMA = re.compile(r"\d,\d")


def read_given(paths: Sequence[str | os.PathLike[str]], model: Model, options: Options | None = None) -> list[Feed]:
    """The data sets, each with the inputs that the files give.

    An archive is one data set and a folder has several. Files of one tensor go to the inputs in order, starting another
    data set when all have one. A `NAME=FILE` holds for every data set, unless that name is given several times.
    """
    ports, feeds, named, unnamed = model.inputs, list[Feed](), dict[Port, list[Path]](), list[Path]()
    for entry in paths:
        port, path = _split(os.fspath(entry), ports)
        if port:
            named.setdefault(port, []).append(path)
        elif path.is_dir():
            feeds += [_matched(inputs, ports, path) for inputs, _ in read_data_sets(path)]
        elif _RECORDS.search(path.name):
            feeds += [_matched(arrays, ports, path) for arrays in _records(path, model, options)]
        elif path.suffix.lower() == ".npz":
            feeds.append(_matched(_without_frozen(read_arrays(path), model), ports, path))
        else:
            unnamed.append(path)
    rest = [port for port in ports if port not in named]
    if unnamed and (not rest or (len(unnamed) > len(rest) and len(unnamed) % len(rest))):
        raise OptionError(
            f"There are {len(unnamed)} files without a name for the inputs {[port.name for port in rest]}.",
            "Say which input each is for: -i NAME=FILE.",
        )
    for start in range(0, len(unnamed), len(rest) or 1):
        feeds.append({port.name: _read(path, port, model) for port, path in zip(rest, unnamed[start:], strict=False)})
    feeds = feeds or [{} for _ in range(max(map(len, named.values()), default=1))]
    for port, files in named.items():
        if len(files) not in (1, len(feeds)):
            raise OptionError(f"{port.name!r} has {len(files)} files, but there are {len(feeds)} data sets.")
        arrays = [_read(path, port, model) for path in files]
        for n, feed in enumerate(feeds):
            feed[port.name] = arrays[n % len(arrays)]
    return feeds


def _records(path: Path, model: Model, options: Options | None) -> list[Feed]:
    if options is None:
        raise OptionError(f"{str(path)!r} holds records, which only the source model can parse.", "Check that instead.")
    from mo.tools.reference import import_tensorflow

    import_tensorflow()
    from mo.tools.reference.records import read_records

    return read_records(path, model, options)


def _split(entry: str, ports: Sequence[Port]) -> tuple[Port | None, Path]:
    if os.path.exists(entry):
        return None, Path(entry)
    for equals in re.finditer("=", entry):
        if os.path.exists(file := entry[equals.end() :]):
            return _port(entry[: equals.start()], ports, "-i"), Path(file)
    raise OptionError(f"The input file {entry!r} does not exist.")


def _port(name: str, ports: Sequence[Port], where: str) -> Port:
    found = [port for port in ports if name in port.names] or [port for port in ports if answers_to(port.names, name)]
    if not found and (numbered := re.fullmatch(r"(?:i|arr_)([0-9]{1,9})", name)):
        found = list(ports[int(numbered[1]) :])
    if not found:
        way_out = f"The inputs are {[port.name for port in ports]}."
        raise OptionError(f"{where} names {name!r}, which is not an input of the model.", way_out)
    return found[0]


def _matched(arrays: Mapping[str, np.ndarray], ports: Sequence[Port], path: Path) -> Feed:
    feed: Feed = {}
    for key, array in arrays.items():
        if re.fullmatch("o[0-9]+", key) and not any(answers_to(port.names, key) for port in ports):
            continue
        port = _port(key, ports, repr(str(path)))
        if port.name in feed:
            raise OptionError(f"{str(path)!r} gives the input {port.name!r} twice.")
        feed[port.name] = _fitted(array, port, path)
    return feed


def _without_frozen(arrays: Feed, model: Model) -> Feed:
    """An archive made for the source model also numbers the last entries of --input, which may be frozen."""
    listed = model._target_graph.conversion_parameters.get("input", "")
    specs = parse_inputs(listed) if "->" in listed else ()
    frozen = {f"i{n}" for n, spec in enumerate(specs) if spec.value is not None and n >= len(model.inputs)}
    return {key: array for key, array in arrays.items() if key not in frozen}


def _read(path: Path, port: Port, model: Model) -> np.ndarray:
    suffix = path.suffix.lower()
    if suffix in (".npy", ".npz"):
        arrays = list(read_arrays(path).values())
        if len(arrays) != 1:
            raise OptionError(f"{str(path)!r} holds {len(arrays)} arrays, not one.", "Give it without a name.")
        array = arrays[0]
    elif suffix == ".pb":
        array = read_tensor(path)[1]
    elif suffix in _IMAGES:
        array = _image(path, port, model._target_graph.parameters[model.inputs.index(port)].attributes()["layout"])
    elif suffix == ".wav":
        array = _audio(path, port)
    else:
        array = _text(path, port)
    return _fitted(array, port, path)


def _described(port: Port) -> str:
    sizes = ",".join("?" if size is None else str(size) for size in port.shape)
    return f"the input {port.name!r} is {type_name(port.dtype)}[{sizes}]"


def _fits(shape: Sequence[int], port: Port) -> bool:
    return len(shape) == len(port.shape) and all(a in (None, b) for a, b in zip(port.shape, shape, strict=True))


def _fitted(array: np.ndarray, port: Port, path: Path) -> np.ndarray:
    """The array in the port's type, with a batch of one if it has none. Only floats may be rounded."""
    if not _fits(array.shape, port) and _fits((1, *array.shape), port):
        array = array[np.newaxis]
    if not _fits(array.shape, port):
        raise OptionError(f"{str(path)!r} has the shape {shape_text(array.shape)}, but {_described(port)}.")
    is_text = array.dtype.kind in "OSU"
    if is_text and port.dtype == string:
        items = [item.encode() if isinstance(item, str) else item for item in array.ravel().tolist()]
        return np.array(items, object).reshape(array.shape)
    if (array.dtype.kind in "biu" or is_float(array.dtype)) and port.dtype != string:
        with np.errstate(all="ignore"):
            typed = array.astype(port.dtype)
            if np.all(np.isfinite(typed) == np.isfinite(array) if is_float(port.dtype) else typed == array):
                return typed
    raise OptionError(f"{str(path)!r} holds {array.dtype.name} values that do not fit: {_described(port)}.")


def _text(path: Path, port: Port) -> np.ndarray:
    """Numbers in row-major order or, for an input of strings, a string on each line."""
    try:
        lines = path.read_text("utf-8-sig").removesuffix("\n").split("\n")
    except OSError as error:
        raise OptionError(f"{str(path)!r} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        way_out = "Give UTF-8 text, a .npy, .npz or .pb file, an image, a .wav file, or a test case's folder."
        raise OptionError(f"{str(path)!r} is not UTF-8 text.", way_out) from error
    rows: list[list[str]] | list[list[float]]
    if port.dtype == string:
        rows = [[line] for line in lines]
    else:
        rows = [row for n, line in enumerate(lines, 1) if (row := _numbers(line, f"Line {n} of {str(path)!r}"))]
    flat = np.array([item for row in rows for item in row], object if port.dtype == string else None)
    known, dynamic = math.prod(size for size in port.shape if size is not None), port.shape.count(None)
    if dynamic and len(rows) > 1:  # the count cannot show that values are missing, but the lines can
        width, *others = set(map(len, rows))
        if not others and (_fits((len(rows), width), port) or _fits((1, len(rows), width), port)):
            return flat.reshape(len(rows), width)
        trailing = [port.shape[axis:] for axis in range(len(port.shape) + 1)]
        if others or width not in [math.prod(size or 0 for size in sizes) for sizes in trailing]:
            counts = " or ".join(map(str, sorted([width, *others])[:4]))
            raise OptionError(f"The lines of {str(path)!r} have {counts} values, but {_described(port)}.")
    # With several dynamic dimensions, the batch is taken to be 1.
    sizes = [1 if size is None and axis == 0 and dynamic > 1 else size for axis, size in enumerate(port.shape)]
    shape = [flat.size // max(known, 1) if size is None else size for size in sizes]
    if not flat.size or math.prod(shape) != flat.size:
        way_out = "Give the input a fixed shape with --input, or use a .npy file." if dynamic > 1 else ""
        raise OptionError(f"{str(path)!r} has {flat.size} values, but {_described(port)}.", way_out)
    return flat.reshape(shape)


def _numbers(line: str, place: str) -> list[float]:
    line = re.sub(r"[\[\]\"]", " ", _COMMENT.sub("", line)).replace("\N{MINUS SIGN}", "-").strip()
    if _AMBIGUOUS_COMMA.search(line) and re.search(r";|\d\s+[-+]?\d", line):
        raise OptionError(
            f"{place} has commas between digits and other separators too, so a comma may be a decimal mark.",
            "Write decimal points, and no thousands separators.",
        )
    fields = re.split(r"\s*[,;]\s*|\s+", line.rstrip(",; \t")) if line.strip(",; \t") else []
    return [_number(field, place) for field in fields]


def _number(field: str, place: str) -> float:
    try:
        return _BOOLEANS[field.lower()] if field.lower() in _BOOLEANS else int(field)
    except ValueError:
        try:
            return float(field)
        except ValueError:
            found = f"{field[:40]!r}, which is not a number" if field else "an empty field"
            raise OptionError(f"{place} has {found}.", "Keep only numbers, or start the line with '# '.") from None


def _audio(path: Path, port: Port) -> np.ndarray:
    """Samples with the channels last. For a float input they are from -1 to 1, as DecodeWav gives them."""
    try:
        from scipy.io import wavfile
    except ImportError as error:
        raise ConversionError("Reading a .wav file needs SciPy.", INSTALL_CHECK_EXTRA) from error
    try:
        samples: np.ndarray = wavfile.read(path)[1]
    except Exception as error:  # SciPy lets through whatever a damaged header causes
        way_out = "Give uncompressed PCM or floating-point samples."
        raise OptionError(f"{str(path)!r} cannot be read as a WAV file: {error}", way_out) from error
    if not samples.size:
        raise OptionError(f"{str(path)!r} has no samples.")
    if is_float(port.dtype) and samples.dtype.kind != "f":
        samples = samples / 2.0 ** (8 * samples.itemsize - 1) - (samples.dtype.kind == "u")
    has_channel_axis = len(port.shape) > 2 or port.shape[1:] == (1,)
    return samples[:, np.newaxis] if samples.ndim == 1 and has_channel_axis else samples


def _image(path: Path, port: Port, layout: str) -> np.ndarray:
    """Pixels from 0 to 255, in RGB order, resized to the input's static dimensions."""
    try:
        from PIL import Image, ImageOps
    except ImportError as error:
        raise ConversionError("Reading an image needs Pillow.", INSTALL_CHECK_EXTRA) from error
    shape = port.shape[-3:] if len(port.shape) > 2 else (*port.shape, 1)
    letters = re.sub("[^A-Z]", "", layout.upper())
    first = letters.endswith("CHW") if letters else shape[-1] not in (None, *_IMAGE_MODES) and len(shape) == 3
    channels, *sizes = shape if first else (shape[-1], *shape[:-1])
    if len(port.shape) not in (2, 3, 4) or (channels or 3) not in _IMAGE_MODES:
        raise OptionError(f"{str(path)!r} is an image, but {_described(port)}.")
    try:
        with Image.open(path) as opened:
            image = ImageOps.exif_transpose(opened).convert(_IMAGE_MODES[channels or 3])
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise OptionError(f"{str(path)!r} cannot be read as an image: {error}.") from error
    height, width = sizes[0] or image.height, sizes[1] or image.width
    if height * width * (channels or 3) > MAX_ELEMENTS:
        raise OptionError(
            f"{str(path)!r} cannot be resized to more than {MAX_ELEMENTS:,} elements, but {_described(port)}.",
            "Give the input a smaller shape with --input or --input_shape.",
        )
    pixels = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))
    if len(port.shape) == 2:
        return pixels
    return np.atleast_3d(pixels).transpose((2, 0, 1) if first else (0, 1, 2))
