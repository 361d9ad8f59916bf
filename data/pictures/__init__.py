"""Reading one picture: a bitmap in text, ASCII art as it looks, or an image."""
