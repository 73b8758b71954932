"""What random programs are made of, by family."""

from . import arithmetic, control_flow, fused, irregular, layers, movement, shapes, special
from .table import GENERATORS

__all__ = ["GENERATORS", "arithmetic", "control_flow", "fused", "irregular", "layers", "movement", "shapes", "special"]
