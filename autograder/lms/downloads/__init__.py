"""A class's download, sorted into each student's attempts."""
