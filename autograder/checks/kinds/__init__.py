"""The kinds of answer, one to a file. `base.py` says what a kind must know how to do."""
