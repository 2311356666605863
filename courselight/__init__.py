"""Explained early warnings and practice that counters forgetting, inside Moodle and Canvas."""
