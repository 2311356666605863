"""A course's bank of topics and questions."""
