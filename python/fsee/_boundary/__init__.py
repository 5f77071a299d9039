"""The Markov boundary of a column: the search, its progress and its findings in words."""
