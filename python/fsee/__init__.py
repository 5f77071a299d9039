"""fsee finds the few features that matter, shows the evidence, and acts on them."""

import importlib as _importlib
import typing as _typing

from fsee import agents, envs
from fsee._evidence import Evidence, Explanation
from fsee._experiments.grid import run_experiment
from fsee._io import load, save
from fsee._kernels import (
    Meteorologists,
    contingency,
    evaluate_clauses,
    simd_level,
    superset_test,
    sweep,
)
from fsee._offline.state import SelectedState, select_state
from fsee._offline.transitions import Transitions
from fsee._planning import FactoredMDP, Solution, solve
from fsee._train import History, train
from fsee.agents import FSEE, AutoFSEE

if _typing.TYPE_CHECKING:
    from fsee._estimators.selector import MarkovBoundarySelector
    from fsee._estimators.tsetlin import TsetlinClassifier

__version__ = "1.0.0"

__all__ = [
    "FSEE",
    "AutoFSEE",
    "Evidence",
    "Explanation",
    "FactoredMDP",
    "History",
    "MarkovBoundarySelector",
    "Meteorologists",
    "SelectedState",
    "Solution",
    "Transitions",
    "TsetlinClassifier",
    "agents",
    "contingency",
    "envs",
    "evaluate_clauses",
    "load",
    "run_experiment",
    "save",
    "select_state",
    "simd_level",
    "solve",
    "superset_test",
    "sweep",
    "train",
]

# These load scikit-learn, which is slow to import.
_LAZY = {
    "MarkovBoundarySelector": "fsee._estimators.selector",
    "TsetlinClassifier": "fsee._estimators.tsetlin",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'fsee' has no attribute {name!r}")
    return getattr(_importlib.import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
