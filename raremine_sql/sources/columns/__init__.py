"""Converts the columns of a wide table to items."""
