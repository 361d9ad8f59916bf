"""What a model is: weights and a bias, which give scores."""
