"""Models of how a learner remembers and forgets."""
