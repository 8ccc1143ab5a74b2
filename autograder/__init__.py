"""Releases exercises, grades submissions and explains mistakes. It knows no subject."""

__version__ = "1.2.0"
