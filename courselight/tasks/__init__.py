"""Background jobs on Celery: thin, by id, safe to run twice."""
