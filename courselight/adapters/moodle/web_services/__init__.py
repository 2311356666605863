"""Moodle through its REST web services. Only `adapter` loads Polars."""
