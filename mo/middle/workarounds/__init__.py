"""Work-arounds for OpenVINO's bugs. `table.py` lists them."""
