"""Resizing, cropping, colour and non-maximum suppression."""
