"""Formulas as students write them: reading, showing, evaluating and differentiating them.

Nothing here runs a student's text as code. It becomes a tree of arithmetic on floats.
"""
