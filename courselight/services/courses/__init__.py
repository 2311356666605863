"""What instructors set for their own course."""
