"""Finds the line of a fault by values: where a student's run departs from the reference's.

`sites.py` rewrites code so that `watch.py` sees, and can replace, the value of each expression.
`search.py` looks for the statement whose value, once replaced, makes a wrong result right.
"""
