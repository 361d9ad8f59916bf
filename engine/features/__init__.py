"""From a sample's values to the inputs that a rule sees."""
