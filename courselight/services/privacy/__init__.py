"""What is held about people, and their say in it."""
