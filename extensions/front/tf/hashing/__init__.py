"""Hashes of strings, and feature crosses."""
