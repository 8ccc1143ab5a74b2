"""The files that learning management systems write, and whose they are."""
