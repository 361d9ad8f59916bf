"""How weights learn. Start with `formulas.py`, then `loop.py`, which runs any of them."""
