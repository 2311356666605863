"""Scores for the LMS's gradebook. Warnings never come this way."""
