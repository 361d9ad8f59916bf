"""Each command has a file of its name. Only `open` imports Textual."""
