"""The necessary state, and a policy, from logged transitions."""
