"""These files draw figures to take away. Matplotlib is imported only when one is drawn."""
