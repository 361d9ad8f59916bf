"""Datasets: the files users bring, the bundled digits and generated problems."""
