"""Models, training runs and analysis."""
