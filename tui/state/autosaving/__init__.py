"""Keeps the user's drawing and runs on disk as they are made."""
