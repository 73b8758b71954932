"""The front end for TensorFlow.js models, which the TensorFlow extractors translate."""
