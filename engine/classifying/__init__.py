"""A trained model at work: it reads new samples, explains its answers and can be corrected."""
