"""What the Draw pane holds: an editor for each kind of sample."""
