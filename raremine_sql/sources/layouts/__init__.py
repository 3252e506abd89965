"""Converts the rows of each layout to transactions."""
