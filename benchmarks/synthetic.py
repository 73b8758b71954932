"""GraphDefs of any size, encoded directly: TensorFlow itself is slow to build such graphs."""

import struct
from pathlib import Path

FLOAT, INT32, BOOL = 1, 3, 10
WIDTH = 16
LOOP_STATE = {"i": INT32, "count": INT32, "x": FLOAT}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number: int, *items: int | str | bytes) -> bytes:
    """One protobuf field, repeated for each item. The numbers are those of TensorFlow's .proto files."""
    encoded = []
    for item in items:
        if isinstance(item, int):
            encoded.append(_varint(number << 3) + _varint(item))
        else:
            payload = item.encode() if isinstance(item, str) else item
            encoded.append(_varint(number << 3 | 2) + _varint(len(payload)) + payload)
    return b"".join(encoded)


def _entries(number: int, mapping: dict[str, bytes] | dict[str, str]) -> bytes:
    return _field(number, *(_field(1, key) + _field(2, value) for key, value in mapping.items()))


def _shape(*sizes: int) -> bytes:
    return _field(2, *(_field(1, size) for size in sizes))


def _node(name: str, op: str, *inputs: str, **attrs: bytes) -> bytes:
    return _field(1, name) + _field(2, op) + _field(3, *inputs) + _entries(5, attrs)


def _math(name: str, op: str, dtype: int, *inputs: str) -> bytes:
    return _node(name, op, *inputs, T=_field(6, dtype))


def _placeholder(name: str, dtype: int, *sizes: int) -> bytes:
    return _node(name, "Placeholder", dtype=_field(6, dtype), shape=_field(7, _shape(*sizes)))


def _const(name: str, dtype: int, content: bytes, *sizes: int) -> bytes:
    tensor = _field(1, dtype) + _field(2, _shape(*sizes)) + _field(4, content)
    return _node(name, "Const", dtype=_field(6, dtype), value=_field(8, tensor))


def _integer(name: str, value: int) -> bytes:
    return _const(name, INT32, struct.pack("<i", value))


def _function(name: str, nodes: list[bytes], results: list[tuple[str, int]]) -> bytes:
    """A function of the loop state, which returns the given tensors and types."""
    arguments = (_field(1, argument) + _field(3, dtype) for argument, dtype in LOOP_STATE.items())
    outputs = (_field(1, f"out{index}") + _field(3, dtype) for index, (_, dtype) in enumerate(results))
    signature = _field(1, name) + _field(2, *arguments) + _field(3, *outputs)
    returned = {f"out{index}": tensor for index, (tensor, _) in enumerate(results)}
    return _field(1, signature) + _field(3, *nodes) + _entries(4, returned)


def _loop(level: int, *state: str) -> bytes:
    types = _field(1, _field(6, *LOOP_STATE.values()))
    cond, body = (_field(10, _field(1, f"{part}{level}")) for part in ("cond", "body"))
    return _node("loop", "StatelessWhile", *state, T=types, cond=cond, body=body)


def _write(path: Path, nodes: list[bytes], last: str, functions: list[bytes]) -> None:
    result = _math("result", "Identity", FLOAT, last)
    path.write_bytes(_field(1, *nodes, result) + _field(2, _field(1, *functions)))


def write_chain(path: Path, node_count: int) -> None:
    """Blocks of four nodes, `x + tanh(x * weights)`, each with weights of its own."""
    nodes, x = [_placeholder("x", FLOAT, 1, WIDTH)], "x"
    for block in range(node_count // 4):
        weights = struct.pack(f"<{WIDTH}f", *(1 / (2 + block + index) for index in range(WIDTH)))
        nodes += [
            _const(f"weights{block}", FLOAT, weights, WIDTH),
            _math(f"scaled{block}", "Mul", FLOAT, x, f"weights{block}"),
            _math(f"branch{block}", "Tanh", FLOAT, f"scaled{block}"),
            _math(f"sum{block}", "AddV2", FLOAT, x, f"branch{block}"),
        ]
        x = f"sum{block}"
    _write(path, nodes, x, [])


def write_nest(path: Path, depth: int) -> None:
    """While loops inside each other. The trip count is an input, so none can be unrolled."""
    functions = []
    for level in range(depth):
        test = _math("more", "Less", INT32, "i", "count")
        body = [_integer("one", 1), _math("next", "AddV2", INT32, "i", "one:output:0")]
        body.append(_math("step", "Tanh", FLOAT, "x"))
        x = "step:y:0"
        if level + 1 < depth:
            body += [_integer("zero", 0), _loop(level + 1, "zero:output:0", "count", x)]
            x = "loop:output:2"
        functions.append(_function(f"cond{level}", [test], [("more:z:0", BOOL)]))
        functions.append(_function(f"body{level}", body, [("next:z:0", INT32), ("count", INT32), (x, FLOAT)]))
    inputs = [_placeholder("x", FLOAT, 1, WIDTH), _placeholder("count", INT32)]
    _write(path, [*inputs, _integer("zero", 0), _loop(0, "zero", "count", "x")], "loop:2", functions)
