"""Assignments that are made from a kit's lesson, reference and checks."""
