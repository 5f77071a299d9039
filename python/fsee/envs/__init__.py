"""Factored environments, registered with Gymnasium, and wrappers for other people's."""

import gymnasium as _gymnasium

from fsee.envs import _domains
from fsee.envs._binning import BinObservation
from fsee.envs._distractors import AddDistractors
from fsee.envs._keeping import KeepFeatures
from fsee.envs._rddl import make_rddl
from fsee.envs._views import FactoredView

__all__ = ["AddDistractors", "BinObservation", "FactoredView", "KeepFeatures", "make_rddl"]

for _env in (
    _domains.ToggleEnv,
    _domains.StockTradingEnv,
    _domains.SysAdminEnv,
    _domains.FiveFeaturesEnv,
):
    # Minari stores an environment's spec as JSON, which cannot hold a class.
    _gymnasium.register(f"fsee/{_env.__name__[:-3]}-v0", f"{_env.__module__}:{_env.__name__}")
