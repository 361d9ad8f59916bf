"""Runs are saved, reopened and exported here. Begin with `run_file.py`."""
