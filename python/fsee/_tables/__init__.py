"""The drivers for a table: the Markov boundary search and the Tsetlin machine."""
