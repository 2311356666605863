"""Pages inside a course. Each module here is one area: see `web.areas`."""
