"""Encodes table columns and Gymnasium spaces as the integer codes that the C++ core counts."""
