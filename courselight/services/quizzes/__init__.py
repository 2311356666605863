"""Self-tests, exercises and exams."""
