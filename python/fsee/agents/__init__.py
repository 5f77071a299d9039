"""Reinforcement-learning agents, all with the interface of `Agent`."""

from fsee.agents._agent import Agent
from fsee.agents._auto import AutoFSEE
from fsee.agents._fsee import FSEE
from fsee.agents._model_free import QLearning, RandomAgent
from fsee.agents._rmax_baselines import FactoredRMax, FlatRMax, LSERMax, MetRMax

__all__ = [
    "FSEE",
    "Agent",
    "AutoFSEE",
    "FactoredRMax",
    "FlatRMax",
    "LSERMax",
    "MetRMax",
    "QLearning",
    "RandomAgent",
]
