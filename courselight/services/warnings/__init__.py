"""Early warnings. Jobs run `analysis`; pages read the other modules, which load no model."""
