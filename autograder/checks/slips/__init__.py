"""Finding the slip: trying small edits to a student's own code, until one passes the checks.

The edit that passes is the repair, which only staff see. The student is shown the line that it
changes, with a question. Start reading at `finder.py`.
"""
