"""From a submission's cells to its result, in trusted processes that each have their workers."""
