"""Helpers with which rules recognise patterns."""
