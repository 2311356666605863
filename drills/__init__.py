"""Faults and crowds, met by real processes on loopback. See docs/reliability.md."""
