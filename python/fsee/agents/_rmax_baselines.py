"""R-max baselines, none of which selects features."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from gymnasium import Space

from fsee._read.sources import places_of
from fsee._report.evidence import Explanation
from fsee._report.graph import NamedGraph
from fsee._saved import saved_as
from fsee._settings import whole
from fsee.agents._rmax import RMaxAgent


class _Baseline(RMaxAgent):
    def _explain(self) -> Explanation:
        """Reports every feature as kept, and says which ones were seen to matter."""
        return self._graph.explain(None, "this agent does not select", (), self._warnings())

    @property
    def _graph(self) -> NamedGraph:
        with self._lock:
            return self._learned_graph(self._features, self._features)

    @property
    def selected_features(self) -> list[str]:
        """All the features, since these baselines drop none."""
        return list(self._observations.names)


@saved_as("MetRMax")
class MetRMax(_Baseline):
    """R-max on Adaptive k-Meteorologists, told the in-degree `k` (Diuk, Li and Leffler).

    `m`, `epsilon`, `r_max`, `discount` and `seed` are as in `FSEE`.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        k: int = 2,
        m: int = 20,
        epsilon: float = 0.1,
        r_max: float = 1.0,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, m, epsilon, r_max, discount, seed)
        self._k = min(whole("k", k), len(self._observations.names))

    def _algorithm(self) -> Iterator[None]:
        self._learner.use_all_sets(self._k)
        yield


@saved_as("LSERMax")
class LSERMax(_Baseline):
    """In the style of LSE-RMax (Chakraborty and Stone), which is not told the in-degree.

    For each in-degree K it explores all parent sets of that size, then exploits those that the data
    support, for `steps_per_k` steps each. The other settings are as in `FSEE`.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        steps_per_k: int = 2000,
        m: int = 20,
        epsilon: float = 0.1,
        r_max: float = 1.0,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, m, epsilon, r_max, discount, seed)
        self._steps_per_k = whole("steps_per_k", steps_per_k)

    def _algorithm(self) -> Iterator[None]:
        for k in range(1, len(self._features) + 1):
            if not self._learner.use_all_sets(k):
                return
            yield from repeat(None, self._steps_per_k)
            self._learner.use_shown_parents()
            yield from repeat(None, self._steps_per_k)


@saved_as("FactoredRMax")
class FactoredRMax(_Baseline):
    """Factored R-max, given the true parents of each feature and reward factor.

    `parents` names each feature's parents, and `reward_parents` holds one list for each factor of
    the reward. The other settings are as in `FSEE`.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        parents: Mapping[str, Sequence[str]],
        reward_parents: Sequence[Sequence[str]],
        termination_parents: Sequence[str] = (),
        m: int = 20,
        epsilon: float = 0.1,
        r_max: float = 1.0,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, m, epsilon, r_max, discount, seed)
        names = self._observations.names
        if missing := [name for name in names if name not in parents]:
            raise ValueError(f"parents has no entry for {missing[0]!r}.")
        if not reward_parents or any(isinstance(scope, str) for scope in reward_parents):
            raise TypeError("reward_parents must hold a list of names for each reward factor.")
        scopes = [*(parents[name] for name in names), termination_parents, *reward_parents]
        self._scopes = [
            sorted(set(places_of(s, names, "There is no feature named"))) for s in scopes
        ]
        named = list(map(self._everything.named, self._scopes))
        self._parents = dict(zip(names, named, strict=False))
        self._termination_parents, *self._reward_parents = named[len(names) :]
        self._expected_factors = len(reward_parents)

    def _algorithm(self) -> Iterator[None]:
        self._learner.use_parents(self._scopes)
        yield


@saved_as("FlatRMax")
class FlatRMax(_Baseline):
    """Tabular R-max, with a row for each joint state. The settings are as in `FSEE`.

    It models the features' next values as independent, given the state and the action.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        m: int = 20,
        epsilon: float = 0.1,
        r_max: float = 1.0,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, m, epsilon, r_max, discount, seed)

    def _algorithm(self) -> Iterator[None]:
        self._learner.use_parents([self._features] * self._learner.outputs)
        yield
