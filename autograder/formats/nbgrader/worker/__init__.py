"""What runs inside a worker that executes whole cells, as Jupyter does."""
