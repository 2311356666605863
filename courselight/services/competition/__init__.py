"""An opt-in competition under nicknames."""
