"""Finding the slip: small edits to a student's own code, until one passes the checks."""
