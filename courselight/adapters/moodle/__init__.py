"""Moodle: its web services, its log table and its Logs report."""
