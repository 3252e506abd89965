"""Outlier scores, which are sums of the weights of rare patterns."""
