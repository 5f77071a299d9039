"""The scikit-learn estimators."""

from fsee._estimators.fuzzy import FuzzyTsetlinClassifier
from fsee._estimators.regressor import TsetlinRegressor
from fsee._estimators.selector import MarkovBoundarySelector
from fsee._estimators.tsetlin import TsetlinClassifier

__all__ = [
    "FuzzyTsetlinClassifier",
    "MarkovBoundarySelector",
    "TsetlinClassifier",
    "TsetlinRegressor",
]
