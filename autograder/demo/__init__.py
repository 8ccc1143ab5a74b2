"""A simulated class, for the `demo` command and the benchmarks."""
