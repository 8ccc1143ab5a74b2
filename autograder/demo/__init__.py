"""A simulated class, for the `demo` command."""
