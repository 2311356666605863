"""Which course a student may want next."""
