"""Factored environments, registered with Gymnasium, and wrappers for any environment."""

import gymnasium as _gymnasium

from fsee.envs import _domains
from fsee.envs._binning import BinObservation
from fsee.envs._distractors import AddDistractors
from fsee.envs._keeping import KeepFeatures
from fsee.envs._rddl import make_rddl
from fsee.envs._views import FactoredView

__all__ = ["AddDistractors", "BinObservation", "FactoredView", "KeepFeatures", "make_rddl"]

for _name in ("Toggle", "StockTrading", "SysAdmin", "FiveFeatures"):
    # The entry point is text, since Minari stores a spec as JSON, which cannot hold a class.
    _gymnasium.register(f"fsee/{_name}-v0", f"{_domains.__name__}:{_name}Env")
