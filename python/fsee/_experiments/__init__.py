"""`run_experiment`, and the experiments of the two papers."""
