"""What people read: evidence, wording, plots and pages."""
