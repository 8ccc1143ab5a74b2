"""Marks that people give. Their log is the record, and nbgrader's gradebook mirrors it."""
