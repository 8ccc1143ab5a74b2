"""Running an assignment's pytest checks against a student's answers."""
