"""What students know and forget. Jobs run `making`, and pages read what it has stored."""
