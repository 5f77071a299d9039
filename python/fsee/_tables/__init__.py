"""Runs the C++ core on a table: the Markov boundary search and the Tsetlin machines' fits."""
