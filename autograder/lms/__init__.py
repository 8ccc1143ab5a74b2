"""Learning management systems, one to a file. `base.py` says what each must know how to do."""
