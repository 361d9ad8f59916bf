"""A trained model reads new samples, explains its answers and can be corrected."""
