"""Questions about a problem or a model: comparisons, evaluation and checks of a user's rule."""
