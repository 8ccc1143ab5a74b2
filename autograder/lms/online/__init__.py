"""Talking to an LMS over the web, for `pull` and `push`."""
