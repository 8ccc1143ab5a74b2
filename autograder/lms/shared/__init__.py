"""What the files of every LMS have in common: zips, tables, and students to match."""
