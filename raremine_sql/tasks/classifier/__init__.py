"""Classifiers that weight emerging patterns, and score new rows in SQL."""
