"""What each TensorFlow Lite op means, mostly in terms of TensorFlow's extractors."""
