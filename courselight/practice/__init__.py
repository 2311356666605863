"""Question types, marking and the choice of the next question. No I/O."""
