"""Reminders to practise and news of new questions, for students who ask for them."""
