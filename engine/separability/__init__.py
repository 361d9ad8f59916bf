"""These files prove whether a plane can split two classes. Begin with `proof.py`."""
