"""What the grader, a worker and a handout say to each other, and how values compare."""
