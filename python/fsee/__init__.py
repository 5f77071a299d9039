"""fsee finds the few features that matter, shows the evidence, and acts on them."""

import typing as _typing

from fsee import agents, envs
from fsee._evaluation import PolicyEvaluation, evaluate_policy
from fsee._experiments.grid import run_experiment
from fsee._kernels import (
    Meteorologists,
    contingency,
    evaluate_clauses,
    simd_level,
    superset_test,
    sweep,
)
from fsee._logs.transitions import Transitions
from fsee._mdp.mdp import FactoredMDP
from fsee._mdp.solution import Solution, solve
from fsee._report.evidence import Evidence, Explanation
from fsee._saved import load, save
from fsee._saved import records as _records
from fsee._state import SelectedState, select_state
from fsee._train import History, evaluate, train
from fsee._version import __version__ as __version__
from fsee.agents import FSEE, AutoFSEE

if _typing.TYPE_CHECKING:
    from fsee._estimators import (
        FuzzyTsetlinClassifier,
        MarkovBoundarySelector,
        TsetlinClassifier,
        TsetlinRegressor,
    )

__all__ = [
    "FSEE",
    "AutoFSEE",
    "Evidence",
    "Explanation",
    "FactoredMDP",
    "FuzzyTsetlinClassifier",
    "History",
    "MarkovBoundarySelector",
    "Meteorologists",
    "PolicyEvaluation",
    "SelectedState",
    "Solution",
    "Transitions",
    "TsetlinClassifier",
    "TsetlinRegressor",
    "agents",
    "contingency",
    "envs",
    "evaluate",
    "evaluate_clauses",
    "evaluate_policy",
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


def _import_estimators() -> object:
    """The estimators are imported on first use, since scikit-learn is slow to import."""
    import fsee._estimators

    return fsee._estimators


_records.LATE_IMPORTS.append(_import_estimators)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'fsee' has no attribute {name!r}")
    return getattr(_import_estimators(), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
