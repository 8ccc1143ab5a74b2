"""Class lists and an LMS's exports of marks, as people save them."""
