"""Columns of cells, turned into the integer codes that the core counts."""
