"""Writing to people. Callers use `posting`; jobs run `delivery` and `upkeep`."""
