"""What a piece of code defines, uses and imports. The code is read, and never run."""
