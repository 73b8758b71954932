"""For tests that run the ops of openvino-tokenizers, which the extra `tokenizers` installs."""

import importlib.util
import unittest

HAS_TOKENIZERS = importlib.util.find_spec("openvino_tokenizers") is not None
needs_tokenizers = unittest.skipUnless(HAS_TOKENIZERS, "openvino-tokenizers is not installed")
