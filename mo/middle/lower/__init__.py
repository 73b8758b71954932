"""Expands the ops that are in no opset."""
