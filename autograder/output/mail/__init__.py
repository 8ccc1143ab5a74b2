"""Mailing each student their own paper or feedback."""
