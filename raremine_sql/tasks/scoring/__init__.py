"""Scorecards, which the classifier and the outlier model share: their queries and storage."""
