"""What students see of `check`, `hint`, `practice` and `pytest`, on their own computers."""
