"""The parts of the service that leave a pulse."""

PARTS = ("scheduler", "broker", "quick-worker", "sync-worker", "analysis-worker", "slow-worker")
