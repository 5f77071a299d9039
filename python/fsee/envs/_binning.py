"""A wrapper that discretises real-valued observations into bins."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from fsee import _core
from fsee._encode.spaces import UNBOUNDED, is_real
from fsee._read.nested import feature_names, leaves, matching, rebuilt
from fsee._saved.pickles import OpensOldPickles
from fsee._settings import whole


class BinObservation(
    OpensOldPickles, gym.ObservationWrapper[Any, Any, Any], gym.utils.RecordConstructorArgs
):
    """Bins every float Box in the observation, also inside a Dict or Tuple.

    A feature gets `n_bins` equal bins between its bounds, unless `edges` maps its name to the
    rising cut points between its bins. An unbounded feature needs edges. The attribute `edges`
    holds the cut points of every binned feature.
    """

    def __init__(
        self,
        env: gym.Env[Any, Any],
        n_bins: int = 8,
        edges: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        whole("n_bins", n_bins, 2, _core.MAX_ARITY)
        if not isinstance(edges, Mapping | None):
            raise TypeError("edges must map feature names to cut points, such as {'x0': [-1, 1]}.")
        gym.utils.RecordConstructorArgs.__init__(self, n_bins=n_bins, edges=edges)
        gym.ObservationWrapper.__init__(self, env)
        self.edges: dict[str, Any] = {}
        self._boxes: list[_BinnedBox | None] = []
        binned, first = [], 0
        for name, leaf in leaves(env.observation_space):
            names = [] if leaf.shape is None else feature_names(name, leaf.shape, first)
            first += len(names)
            box = _BinnedBox(leaf, names, n_bins, edges or {}) if is_real(leaf) else None
            self._boxes.append(box)
            if box:
                self.edges |= box.edges
            binned.append(box.space if box else leaf)
        if stray := [name for name in edges or () if name not in self.edges]:
            raise ValueError(f"edges names {stray[0]!r}, which is not a real-valued feature.")
        self._layout = rebuilt(env.observation_space, iter(binned))
        self.observation_space = rebuilt(self._layout, iter(binned), spaces.Dict, spaces.Tuple)

    def observation(self, observation: Any) -> Any:
        parts = zip(self._boxes, matching(self._layout, observation), strict=True)
        return rebuilt(self._layout, (box.codes(part) if box else part for box, part in parts))


class _BinnedBox:
    def __init__(
        self, box: spaces.Box, names: list[str], bins: int, given: Mapping[str, Any]
    ) -> None:
        bounds = zip(names, box.low.ravel().tolist(), box.high.ravel().tolist(), strict=True)
        self.edges = {name: _cuts(name, low, high, bins, given) for name, low, high in bounds}
        counts = [len(cuts) + 1 for cuts in self.edges.values()]
        self.space = spaces.MultiDiscrete(np.reshape(counts, box.shape))
        self._cuts = np.concatenate([[], *self.edges.values()])
        self._ends = np.cumsum(np.subtract(counts, 1), dtype=np.int64)

    def codes(self, given: Any) -> Any:
        if np.shape(given) != (shape := self.space.shape):
            raise ValueError(f"A Box of shape {shape} was given shape {np.shape(given)}.")
        values = np.ravel(given).astype(np.float64)
        if (missing := np.isnan(values)).any():
            raise ValueError(f"Feature {list(self.edges)[missing.argmax()]!r} is NaN.")
        codes = _core.bin_each(values, self._cuts, self._ends, right=False)
        return codes.astype(np.int64).reshape(shape)


def _cuts(name: str, low: float, high: float, bins: int, given: Mapping[str, Any]) -> Any:
    if name in given:
        cuts = np.array(given[name], float, ndmin=1)
        if cuts.ndim != 1 or not np.isfinite(cuts).all() or (np.diff(cuts) <= 0).any():
            raise ValueError(f"The edges of {name!r} must be finite numbers in rising order.")
        return cuts
    if max(abs(low), abs(high)) >= UNBOUNDED:
        raise ValueError(
            f"Feature {name!r} is unbounded, so give its cut points: edges={{{name!r}: "
            f"[-1, 0, 1]}} in Python, or --edges '{name}=-1,0,1' on the command line."
        )
    return np.linspace(low, high, bins + 1)[1:-1]
