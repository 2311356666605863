"""Coverage-guided fuzzing of the parsers. docs/limits.md has the method."""
