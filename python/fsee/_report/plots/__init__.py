"""Figures. matplotlib is slow to import, so import these only to draw one."""
