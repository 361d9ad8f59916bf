"""A trained model: how it reads new samples, answers, and explains itself."""
