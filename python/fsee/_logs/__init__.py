"""Offline RL on logged steps: reads them, selects a state, and plans and evaluates a policy."""
