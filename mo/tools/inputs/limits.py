"""The limit on inputs that are generated or resized."""

from __future__ import annotations

import math
from collections.abc import Mapping

from mo.errors import OptionError
from mo.ir.types import shape_text

MAX_ELEMENTS = 1 << 29  # to generate or resize to: in f32, the 2 GiB that a tensor file can hold


def refuse_huge(shapes: Mapping[str, tuple[int, ...]]) -> None:
    if (count := sum(map(math.prod, shapes.values()))) > MAX_ELEMENTS:
        name = max(shapes, key=lambda name: math.prod(shapes[name]))
        raise OptionError(
            f"The input {name!r} is {shape_text(shapes[name])}, so {count:,} elements would have to be generated. "
            f"The limit is {MAX_ELEMENTS:,}.",
            "Give it a smaller shape with --input or --input_shape.",
        )
