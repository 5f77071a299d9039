"""Runs an agent in an environment, to train or to evaluate it, and records the run."""

from fsee._train.history import History
from fsee._train.loops import Learner, evaluate, train

__all__ = ["History", "Learner", "evaluate", "train"]
