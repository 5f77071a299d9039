"""fsee finds the few features that matter, shows the evidence, and acts on them."""

from fsee import agents, envs
from fsee._evidence import Evidence, Explanation
from fsee._kernels import (
    Meteorologists,
    contingency,
    evaluate_clauses,
    simd_level,
    superset_test,
    sweep,
)
from fsee._planning import FactoredMDP, solve
from fsee._train import train
from fsee.agents import FSEE, AutoFSEE

__version__ = "1.0.0"

__all__ = [
    "FSEE",
    "AutoFSEE",
    "Evidence",
    "Explanation",
    "FactoredMDP",
    "Meteorologists",
    "agents",
    "contingency",
    "envs",
    "evaluate_clauses",
    "simd_level",
    "solve",
    "superset_test",
    "sweep",
    "train",
]
