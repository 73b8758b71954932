"""Lists, arrays, and sparse and ragged tensors."""
