"""Pictures made of text: pure functions from numbers and a size to lines of segments."""
