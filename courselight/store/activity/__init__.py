"""Writing events and coursework in bulk. Loads Polars, so pages keep away from it."""
