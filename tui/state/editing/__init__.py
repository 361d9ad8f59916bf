"""What the editors hold and change, apart from how it looks."""
