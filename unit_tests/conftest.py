"""`pytest --without-tensorflow` skips each module or test that imports TensorFlow, whether or not it is installed."""

import sys
import unittest

_HEAVY = ("tensorflow", "keras", "tf_keras", "onnx", "playwright")


class _SkipOnImport:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in _HEAVY:
            raise unittest.SkipTest(f"needs {name}")


def pytest_addoption(parser):
    parser.addoption("--without-tensorflow", action="store_true", help=__doc__)


def pytest_configure(config):
    if config.getoption("--without-tensorflow"):
        sys.meta_path.insert(0, _SkipOnImport)
