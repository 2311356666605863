"""A small LMS and simulated courses, for `courselight demo` and the tests."""
