"""The optional packages that live objects and Keras files need."""

from __future__ import annotations

import importlib
from typing import Any

from mo.errors import INSTALL_CHECK_EXTRA, ConversionError


def require(module: str, purpose: str, install: str = INSTALL_CHECK_EXTRA) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ConversionError(
            f"{purpose} needs the package {module}, which cannot be imported.",
            f"{install} Or pass the model as a SavedModel.",
        ) from error


def summary(error: Exception) -> str:
    """A framework's error, without the pages of configuration that some carry."""
    text = " ".join(str(error).split())
    return f"{type(error).__name__}: {text[:500]}{'...' if text[500:] else ''}"
