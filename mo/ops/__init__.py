"""The operations of the IR, by family, and the builder that adds them to a graph.

`from mo.ops import Tanh` gives any op that docs/ir_ops.md lists. They are imported on first use, so that a conversion
loads only the families that it needs.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mo.ops._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return _public_names()
        # `from mo.ops import inference` asks here first, and must not load every op.
        if not name[:1].isupper() or name not in _public_names():
            raise AttributeError(f"module 'mo.ops' has no attribute {name!r}")
        return getattr(importlib.import_module("mo.ops._public"), name)


def __dir__() -> list[str]:
    return [*globals(), *_public_names()]


def _public_names() -> list[str]:
    return sorted(name for name in vars(importlib.import_module("mo.ops._public")) if not name.startswith("_"))
