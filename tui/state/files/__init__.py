"""These files open what the user names, and save what they ask for."""
