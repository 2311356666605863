"""Question files: what other systems write, read so that it is marked as they mark it."""
