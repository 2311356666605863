"""Asking in free words. Pages call `asking`, and a job keeps `index` up."""
