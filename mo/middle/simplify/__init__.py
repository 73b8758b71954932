"""Rewrites that remove work."""
