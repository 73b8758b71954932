"""Fake quantisation and quantised types."""
