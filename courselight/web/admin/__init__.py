"""The admin console. Each module here is one area: see `web.areas`."""
