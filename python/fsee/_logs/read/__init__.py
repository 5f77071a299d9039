"""Reads a log, from arrays, a table or a Minari dataset, into an `EncodedLog`."""
