"""Gradient ops, which models such as Grad-CAM and force fields run at inference time."""
