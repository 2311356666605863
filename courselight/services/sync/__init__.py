"""Bringing what sources give into the store."""
