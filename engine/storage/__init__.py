"""Run files and exports."""
