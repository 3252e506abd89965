"""The levels of a search for sequential patterns, and the matching of given ones."""
