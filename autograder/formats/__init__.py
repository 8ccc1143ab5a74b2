"""The formats of assignment, one to a package. `base.py` says what a format must do."""
