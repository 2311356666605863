"""Past terms, as history for the models."""
