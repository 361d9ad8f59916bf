"""A problem, a run on it, and what the run records."""
