"""What random programs are made of, by family."""

from . import (
    arithmetic,
    arithmetic_idioms,
    control_flow,
    fused,
    irregular,
    layers,
    movement,
    movement_idioms,
    network_idioms,
    shapes,
    special,
)
from .table import GENERATORS, IDIOMS

__all__ = [
    "GENERATORS",
    "IDIOMS",
    "arithmetic",
    "arithmetic_idioms",
    "control_flow",
    "fused",
    "irregular",
    "layers",
    "movement",
    "movement_idioms",
    "network_idioms",
    "shapes",
    "special",
]
