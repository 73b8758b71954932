"""Turns loops over LSTM and GRU cells into sequence ops."""
