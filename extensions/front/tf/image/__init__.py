"""Resizing, cropping, color and non-maximum suppression."""
