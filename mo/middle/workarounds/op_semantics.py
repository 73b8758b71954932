"""Work-arounds for ops on which OpenVINO departs from their specification, for some operands or attributes."""
