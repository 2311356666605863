"""Backing up, restoring, and moving to another database."""
