"""A second right answer to each exercise, written another way. One module a chapter."""
