"""One module for each LMS, defining `account`: see `services.lms`."""
