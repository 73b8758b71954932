"""Writes and reads OpenVINO's IR files. Nothing else knows their XML."""
