"""The marking page. It knows a release, its results and the log of hand marks, and no kit."""
