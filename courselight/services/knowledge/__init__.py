"""The course map. Jobs run `learning`; pages read the other modules, which load no Polars."""
