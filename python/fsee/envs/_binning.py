"""Turns real-valued observations into bins."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium import spaces

from fsee._data.spaces import MAX_VALUES, SpaceSchema
from fsee._settings import whole

Space = spaces.Space[Any]

# Some environments write "no bound" as the largest float32.
_UNBOUNDED = 1e38


def _is_real(space: Space) -> bool:
    return isinstance(space, spaces.Box) and space.low.dtype.kind == "f"


def has_real_values(space: Space) -> bool:
    """Whether a float Box is anywhere in the space."""
    if isinstance(space, spaces.Dict):
        return any(map(has_real_values, space.values()))
    if isinstance(space, spaces.Tuple):
        return any(map(has_real_values, space))
    return _is_real(space)


def _replace_boxes(space: Space, replace: Callable[[Any], Space]) -> Space:
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, _replace_boxes(part, replace)) for key, part in space.items()])
    if isinstance(space, spaces.Tuple):
        return spaces.Tuple([_replace_boxes(part, replace) for part in space])
    return replace(space) if _is_real(space) else space


class BinObservation(gym.ObservationWrapper[Any, Any, Any], gym.utils.RecordConstructorArgs):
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
        whole("n_bins", n_bins, 2, MAX_VALUES)
        if not isinstance(edges, Mapping | None):
            raise TypeError("edges must map feature names to cut points, such as {'x0': [-1, 1]}.")
        gym.utils.RecordConstructorArgs.__init__(self, n_bins=n_bins, edges=edges)
        gym.ObservationWrapper.__init__(self, env)
        self._bins, self._given = n_bins, edges or {}
        self.edges: dict[str, Any] = {}
        # The features are named as an agent will name them, which needs a discrete stand-in.
        stand_in = _replace_boxes(
            env.observation_space, lambda box: spaces.MultiDiscrete(np.ones(box.shape, int))
        )
        schema = SpaceSchema.of(stand_in)
        self._names = schema.names
        self.observation_space, self._convert = self._plan(env.observation_space, schema.layout)
        for name in self._given:
            if name not in self.edges:
                raise ValueError(f"edges names {name!r}, which is not a real-valued feature.")

    def observation(self, observation: Any) -> Any:
        return self._convert(observation)

    def _plan(self, space: Space, layout: Any) -> tuple[Space, Callable[[Any], Any]]:
        """The binned space, and the function that takes an observation into it."""
        if isinstance(space, spaces.Dict):
            named = dict(zip(space, map(self._plan, space.values(), layout.parts), strict=True))
            return (
                spaces.Dict([(key, part) for key, (part, _) in named.items()]),
                lambda given: {key: convert(given[key]) for key, (_, convert) in named.items()},
            )
        if isinstance(space, spaces.Tuple):
            parts = list(map(self._plan, space, layout.parts))
            return (
                spaces.Tuple([part for part, _ in parts]),
                lambda given: tuple(f(x) for (_, f), x in zip(parts, given, strict=True)),
            )
        if isinstance(space, spaces.Box) and _is_real(space):
            return self._plan_box(space, self._names[layout.first :][: space.low.size])
        return space, lambda given: given

    def _plan_box(
        self, box: spaces.Box, names: Sequence[str]
    ) -> tuple[Space, Callable[[Any], Any]]:
        cuts = list(map(self._cuts, names, box.low.ravel().tolist(), box.high.ravel().tolist()))
        self.edges.update(zip(names, cuts, strict=True))
        padded = np.full((len(cuts), max(map(len, cuts), default=0)), np.nan)
        for row, own in zip(padded, cuts, strict=True):
            row[: len(own)] = own

        def convert(given: Any) -> Any:
            if np.shape(given) != box.shape:
                raise ValueError(f"A Box of shape {box.shape} was given shape {np.shape(given)}.")
            values = np.reshape(given, (-1, 1))
            if np.isnan(values).any():
                raise ValueError(f"Feature {names[int(np.isnan(values).argmax())]!r} is NaN.")
            return (values >= padded).sum(axis=1).reshape(box.shape)

        return spaces.MultiDiscrete(np.reshape([len(own) + 1 for own in cuts], box.shape)), convert

    def _cuts(self, name: str, low: float, high: float) -> Any:
        if name in self._given:
            cuts = np.array(self._given[name], float, ndmin=1)
            if cuts.ndim != 1 or not np.isfinite(cuts).all() or (np.diff(cuts) <= 0).any():
                raise ValueError(f"The edges of {name!r} must be finite numbers in rising order.")
            return cuts
        if max(abs(low), abs(high)) >= _UNBOUNDED:
            raise ValueError(
                f"Feature {name!r} is unbounded, so give its cut points: edges={{{name!r}: "
                f"[-1, 0, 1]}} in Python, or --edges '{name}=-1,0,1' on the command line."
            )
        return np.linspace(low, high, self._bins + 1)[1:-1]
