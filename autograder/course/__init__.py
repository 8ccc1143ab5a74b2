"""All that is stored about a class: submissions, results, marks and the roster."""
