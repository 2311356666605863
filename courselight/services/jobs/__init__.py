"""Background work, recorded in the database."""
