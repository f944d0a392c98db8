"""The `coolant` command: copy, open and upgrade the course, and the tools for a class."""
