"""How many people a figure must rest on, so that it tells nothing about one of them."""

SMALLEST_GROUP = 5
