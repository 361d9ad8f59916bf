"""The command line. Only `app` imports Textual."""
