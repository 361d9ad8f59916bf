"""Tables as users save them."""
