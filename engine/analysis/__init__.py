"""Questions about a problem or a model: comparisons, evaluation, separability."""
