"""Use cases. Each opens its own transactions and returns plain data."""
