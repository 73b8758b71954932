"""Helpers that several families of extractors share."""
