"""Confining workers: by Landlock and seccomp on Linux, and by Seatbelt on macOS."""
