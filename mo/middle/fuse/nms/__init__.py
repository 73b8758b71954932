"""Runs the NMS of every class, with the filtering before it and the gathering after it, as one batched NMS."""
