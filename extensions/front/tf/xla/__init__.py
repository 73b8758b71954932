"""XLA's ops, as jax2tf writes them: one by one, or as a StableHLO module."""
