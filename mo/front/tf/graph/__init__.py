"""TensorFlow's graph: nodes, functions, and what they declare."""
