"""Routes that need no session. Each module here is one area: see `web.areas`."""
