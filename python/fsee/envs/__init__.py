"""Factored environments, registered with Gymnasium, and wrappers for other people's."""

import gymnasium as _gymnasium

from fsee.envs._binning import BinObservation
from fsee.envs._distractors import AddDistractors
from fsee.envs._keeping import KeepFeatures
from fsee.envs._rddl import make_rddl
from fsee.envs._views import FactoredView

__all__ = ["AddDistractors", "BinObservation", "FactoredView", "KeepFeatures", "make_rddl"]

_gymnasium.register("fsee/Toggle-v0", "fsee.envs._domains:ToggleEnv")
_gymnasium.register("fsee/StockTrading-v0", "fsee.envs._domains:StockTradingEnv")
_gymnasium.register("fsee/SysAdmin-v0", "fsee.envs._domains:SysAdminEnv")
_gymnasium.register("fsee/FiveFeatures-v0", "fsee.envs._domains:FiveFeaturesEnv")
