"""Sentences and tables that the app, the commands and the report share."""
