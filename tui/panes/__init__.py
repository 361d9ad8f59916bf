"""The three panes: Data, Train and Draw."""
