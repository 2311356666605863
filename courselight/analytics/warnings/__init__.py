"""Early warnings: who may not pass, and why."""
