"""Naming the cause of a wrong answer, from its results and its errors."""
