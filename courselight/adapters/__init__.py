"""Outside formats in, our records out."""
