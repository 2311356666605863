"""Each limit of docs/limits.md, passed and nearly reached, under a cap on memory. Linux only."""
