"""Whole databases, read and written a block of rows at a time in a form that suits both kinds."""
