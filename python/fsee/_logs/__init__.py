"""The driver for a log: its steps, its held-out fit and its policy."""
