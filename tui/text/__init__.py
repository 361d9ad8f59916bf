"""The app, the commands and the reports share these sentences and tables."""
