"""The first home of Parameter and Result, which extensions may import from."""

from mo.ops.parameter import Parameter, Result

__all__ = ["Parameter", "Result"]
