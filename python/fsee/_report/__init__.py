"""Turns results into explanations, terminal text, plots and HTML pages."""
