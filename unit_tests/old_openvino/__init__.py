"""Scores the IR of `--openvino_version` on the old releases themselves."""
