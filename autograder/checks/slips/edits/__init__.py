"""The small edits that may undo a slip, and the question that goes with each."""
