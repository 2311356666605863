"""Data in, data out: no database, network or web framework."""
