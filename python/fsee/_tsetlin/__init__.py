"""Tsetlin machines on tables of codes, and the rules that they learn."""
