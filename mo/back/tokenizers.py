"""Loads openvino-tokenizers for an IR that has its layers."""

from __future__ import annotations

import importlib
import os
from pathlib import Path
from typing import Any

from mo.errors import ConversionError

INSTALL_TOKENIZERS = 'Install it, with the release of OpenVINO that it is built for: pip install "mo[tokenizers]"'


def core_with_tokenizers() -> Any:
    try:
        importlib.import_module("openvino_tokenizers")  # it adds its ops to every Core that is made afterwards
    except ImportError as error:
        raise ConversionError("This IR needs openvino-tokenizers.", INSTALL_TOKENIZERS) from error
    return importlib.import_module("openvino").Core()


def has_tokenizers_layers(xml: str | os.PathLike[str]) -> bool:
    """A name cannot be mistaken for this text, because its quotes are escaped."""
    return b' type="RegexNormalization" ' in Path(xml).read_bytes()
