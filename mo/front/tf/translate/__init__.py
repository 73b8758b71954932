"""Calls the extractors, and tracks what is not a tensor."""
