"""Translates StableHLO, the MLIR dialect in which an XlaCallModule holds its program."""
