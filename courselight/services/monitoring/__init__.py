"""Whether the service is well, as every process sees it alike: through the database."""
