"""What source ops mean. A plug-in of mo, imported as `mo.extensions`. In a checkout, `extensions` is an alias."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _Alias:
    """Imports `extensions.x` as `mo.extensions.x`, because a second copy of a module would have other classes."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith("extensions.") else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(f"mo.{module.__name__}")


if __name__ == "extensions":
    sys.modules[__name__] = importlib.import_module("mo.extensions")
    sys.meta_path.insert(0, _Alias())
