"""Opening what the user names, and saving what they ask for."""
