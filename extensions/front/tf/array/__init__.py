"""Ops that create, reshape and move tensors."""
