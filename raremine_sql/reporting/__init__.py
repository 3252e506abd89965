"""Renders results as files, charts and text."""
