"""The thread that owns the run, and the jobs that it takes."""
