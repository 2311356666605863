"""Practice sessions: starting one, answering in it, and what a student remembers."""
