"""Users' input, turned into integer codes."""
