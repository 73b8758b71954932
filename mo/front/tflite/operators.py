"""The name and the options of an operator."""

from __future__ import annotations

from typing import Any

from mo.front.tflite.schema import Table, member
from mo.front.tflite.tensors import stored_bytes
from mo.ir.mapped import fetch_bytes

PREFIX = "TFL."  # keeps an op apart from TensorFlow's of the same name, such as RFFT2D
_ENUMS = {"padding": "Padding", "fused_activation_function": "ActivationFunctionType"}


def op_name(code: Table) -> str:
    """Such as TFL.CONV_2D or, for a custom op, TFL.Custom.MaxUnpooling2D."""
    name = member("BuiltinOperator", max(code["builtin_code"], code["deprecated_builtin_code"]))
    return f"{PREFIX}Custom.{code['custom_code']}" if name == "CUSTOM" else PREFIX + name


def op_options(operator: Table, data: memoryview) -> dict[str, Any]:
    """The fields of its options, with `padding` and the activation as names. A custom op has `custom_options`."""
    table = operator.union("builtin_options", "BuiltinOptions") or operator.union("builtin_options2", "BuiltinOptions2")
    options = table.as_dict() if table else {}
    options |= {name: member(enum, options[name]) for name, enum in _ENUMS.items() if type(options.get(name)) is int}
    large = operator["large_custom_options_offset"], operator["large_custom_options_size"]
    if (custom := stored_bytes(data, operator["custom_options"], *large)).size:
        operator.charge(custom.size)
        options["custom_options"] = fetch_bytes(custom.data)
    return options
