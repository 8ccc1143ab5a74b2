"""Finding the slip: first by the values in a run, and then by small edits to the student's code.

An edit that passes the checks is the repair, which only staff see. The student is shown a line,
with a question. Start reading at `finder.py`.
"""
