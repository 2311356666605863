"""The rules of self-tests, exercises, exams and the competition."""
