"""The guesses about a file, each a small function. `roles.py` makes a schema of them."""
