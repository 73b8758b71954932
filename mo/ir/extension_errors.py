"""Tells a fault in an extension's code from one of ours, and says where it is."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from types import ModuleType

from mo.errors import ConversionError

PORT_IT = "If it was written for Intel's Model Optimizer, docs/migrating.md shows how to port it."
_INTEL_PACKAGES = ("mo.", "extensions.", "openvino.tools.mo.")


@contextlib.contextmanager
def reported_as(what: str) -> Iterator[None]:
    """Report an exception in a user's code with its file and line. A ConversionError passes unchanged."""
    try:
        yield
    except ConversionError:
        raise
    except (Exception, SystemExit) as error:
        way_out = f"{_location(error)}\n{PORT_IT if _may_expect_intel(error) else ''}".strip()
        raise ConversionError(f"{what}: {type(error).__name__}: {error}", way_out) from error


def _may_expect_intel(error: BaseException) -> bool:
    """Whether it misses a module or a name in one of Intel's packages. `mo` was the name of one."""
    if isinstance(error, ImportError):
        module = error.name or ""
    elif isinstance(error, AttributeError):
        owner = error.obj if isinstance(error.obj, type | ModuleType) else type(error.obj)
        module = owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
    else:
        return False
    # Python names the first part of a path that is missing, which may be `openvino`.
    return any(f"{module}.".startswith(package) or package.startswith(f"{module}.") for package in _INTEL_PACKAGES)


def _location(error: BaseException) -> str:
    """The innermost line of the extension's own package, which is the first one entered from ours."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"See {error.filename}, line {error.lineno}."
    import traceback

    location, owner = "", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        ours = package in ("mo", "contextlib", "importlib") or frame.f_code.co_filename.startswith("<frozen")
        if not ours and owner in (None, package):
            location, owner = f"See {frame.f_code.co_filename}, line {line}.", package
    return location
