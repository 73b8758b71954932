"""Chooses a model's inputs and outputs."""
