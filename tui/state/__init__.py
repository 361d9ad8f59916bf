"""What the app holds and does, apart from how it looks."""
