"""One file for each command: its steps, from top to bottom."""
