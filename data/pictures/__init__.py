"""Pictures as ASCII art, and the formats that hold sets of them."""
