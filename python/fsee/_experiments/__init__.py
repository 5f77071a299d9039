"""`run_experiment`, and the experiments of Guo and Brunskill and of Granmo et al."""
