"""Reads TensorFlow Lite models into a source graph, whose ops `extensions/front/tflite` translates."""
