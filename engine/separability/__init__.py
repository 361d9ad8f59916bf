"""Whether a plane can split two classes, with a proof either way. Begin with `proof.py`."""
