"""QTI 1.2, as Canvas and other tools write it."""
