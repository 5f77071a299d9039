"""Experiments: a user's own, and the papers'."""
