"""Which warning model serves each platform, and the evidence for it."""
