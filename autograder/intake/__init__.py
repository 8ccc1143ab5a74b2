"""From a folder or download to one kept file for each student."""
