"""One module of jobs for each area. The worker loads them all."""
