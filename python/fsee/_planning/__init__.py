"""Factored MDPs that users define, and their exact solution."""

from fsee._planning.mdp import FactoredMDP
from fsee._planning.solution import Solution, solve

__all__ = ["FactoredMDP", "Solution", "solve"]
