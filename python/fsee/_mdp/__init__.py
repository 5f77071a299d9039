"""Factored MDPs that users define, and their exact solution."""
