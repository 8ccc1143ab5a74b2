"""The process that runs a student's code, and the trusted end of the line to it."""
