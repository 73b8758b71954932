"""Changes to the model's inputs and outputs."""
