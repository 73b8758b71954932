"""Arithmetic, reductions, sorting and linear algebra."""
