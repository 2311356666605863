"""A course itself: its settings, calendar, members and links."""
