"""XLA's ops, as jax2tf writes them."""
