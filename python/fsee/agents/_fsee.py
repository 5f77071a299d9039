"""FS-EE, the algorithm of Guo and Brunskill's "Sample Efficient Feature Selection for Factored
MDPs". docs/papers.md lists where it departs from the paper."""

import math
from collections.abc import Iterator
from typing import Any, Literal

from gymnasium import Space

from fsee import _core
from fsee._report.evidence import Evidence, Explanation, tested
from fsee._report.graph import NamedGraph
from fsee._saved import saved_as
from fsee._settings import one_of, whole
from fsee.agents._rmax import RMaxAgent


@saved_as("FSEE")
class FSEE(RMaxAgent):
    """Feature Selection Explore and Exploit: learns with parent sets of a growing size K.

    Args:
        exploration: "directed" is Guo and Brunskill's Algorithm 2, which visits every joint value
            of 2K features. "passive" is their section 7, which tests the data that R-max gathers.
        m: The visits after which a table cell is known, or an exploration target is done.
        horizon: H, the steps without progress after which directed exploration is stuck.
        steps_per_k: The steps of R-max at each K.
        max_k: The largest K. K also stops growing where the sets of K features are too many.
        select: Whether to drop features at all.
        r_max: The most that the reward, or each of its factors, can be.
        test: How a superset refutes a parent set. "calibrated" is a G test at level `alpha`.
            "literal" is the paper's rule: a cell with `m` samples predicts over `epsilon` away.
        epsilon: How far apart two candidate parent sets' predictions may be and still agree.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        exploration: Literal["directed", "passive"] = "directed",
        m: int = 100,
        horizon: int = 1000,
        steps_per_k: int = 2000,
        max_k: int | None = None,
        select: bool = True,
        r_max: float = 1.0,
        test: Literal["calibrated", "literal"] = "calibrated",
        alpha: float = 0.01,
        epsilon: float = 0.1,
        discount: float = 0.95,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, m, epsilon, r_max, discount, seed, alpha)
        self._exploration = one_of("exploration", exploration, "directed", "passive")
        self._directed = exploration == "directed"
        self._trusts_refuted = not self._directed
        self._horizon = whole("horizon", horizon)
        self._steps_per_k = whole("steps_per_k", steps_per_k)
        limit = min(len(self._observations.names), _core.MAX_ORDER)
        self._max_k = limit if max_k is None else min(limit, whole("max_k", max_k))
        self._select = bool(select)
        self._test = one_of("test", test, "calibrated", "literal")

    def _begin(self) -> None:
        super()._begin()
        self._surviving = self._features
        self._explored: list[int] = []
        self._eliminated: dict[int, Evidence] = {}
        self._selection = self._everything
        self._given_up: list[str] = []
        self._ceiling = ""

    # Guo and Brunskill's Algorithm 1: FS-EE
    def _algorithm(self) -> Iterator[None]:
        for k in range(1, self._max_k + 1):
            try:
                targets = self._grow_to(k)
            except _core.OverBudgetError as refusal:
                self._ceiling = f"K stops at {k - 1}, since at {k} {refusal}."
                break
            if targets is not None:
                yield from self._learn_and_select(targets)
            yield from self._pac_factored_rl(self._steps_per_k)
        if self._learner.dbns:
            yield from self._pac_factored_rl(math.inf)

    # Guo and Brunskill's Algorithm 2: LearnAndSelect
    def _learn_and_select(self, targets: _core.Coverage) -> Iterator[None]:
        while target := targets.first_open():
            self._target = target  # the planner's only reward is now for reaching the target
            for _ in range(self._horizon):
                yield
                if targets.catch_up():
                    break
            else:  # stuck: `horizon` steps passed without progress on any exploration target
                before = self._surviving
                self._eliminate(before)
                targets.shrink_to(self._surviving)
                self._features = self._surviving
                if self._surviving == before:
                    self._give_up(targets, target)
        self._target = None
        self._eliminate(self._surviving)
        self._keep_ancestors()

    # Guo and Brunskill's Algorithm 3: R-max, with periodic superset tests if exploration is passive
    def _pac_factored_rl(self, steps: float) -> Iterator[None]:
        end, next_test = self._log.steps + steps, 0
        while self._log.steps < end:
            if not self._directed and self._log.steps >= next_test:
                self._eliminate(self._everything.selected)
                self._keep_ancestors()
                next_test = self._log.steps + max(25, self._log.steps // 8)
            yield

    def _grow_to(self, k: int) -> _core.Coverage | None:
        """Moves to parent sets of size `k` and restores all features; keeps the smaller models."""
        features = self._everything.selected
        explored = self._learner.worth_exploring() if self._directed else []
        targets = _core.Coverage(self._log, explored, 2 * k, self._m) if self._directed else None
        self._learner.add_dbn(k)
        self._explored = explored
        self._surviving = self._features = features
        self._selection, self._eliminated, self._given_up = self._everything, {}, []
        return targets

    def _eliminate(self, features: list[int]) -> None:
        """The superset test: keeps each feature with an unrefuted parent set in `features`."""
        literal_rows = self._m if self._test == "literal" else 0
        settings = _core.SupersetSettings(self._alpha, literal_rows, self._epsilon, threads=1)
        self._learner.superset_test(features, settings)
        self._surviving = features
        if self._select:
            self._surviving = self._learner.survivors(features, self._explored)
        self._eliminated |= {f: self._why_eliminated(f) for f in {*features} - {*self._surviving}}

    def _keep_ancestors(self) -> None:
        """Selects the ancestors of reward and termination, which suffice by the paper's Lemma 1."""
        self._selection = self._learned_graph(self._surviving, [])
        if not (self._select and self._selection.reward):
            self._selection = self._learned_graph(self._surviving, self._surviving)
        self._features = self._selection.selected

    def _give_up(self, targets: _core.Coverage, target: _core.ExplorationTarget) -> None:
        targets.give_up(target)
        schema = self._observations
        values = ", ".join(
            f"{schema.names[f]} = {schema.columns[f].values[code]}"
            for f, code in zip(target.features, target.values, strict=True)
        )
        self._given_up.append(f"{values} with action {self._actions.decode(target.action)}")

    def _why_eliminated(self, feature: int) -> Evidence:
        name, k = self._observations.names[feature], self._learner.dbns
        refuted = self._learner.refutation(feature)
        if refuted is None:
            return Evidence(name, False, "each of its parent sets holds an eliminated feature")
        best, superset = (
            ", ".join(self._everything.named(features))
            for features in (refuted.parents, refuted.superset.features)
        )
        reason = f"no parent set of size {k} predicts it: ({superset}) refutes the best, ({best})"
        return Evidence(name, False, reason, *tested(refuted.superset))

    @property
    def _graph(self) -> NamedGraph:
        with self._lock:
            if self._target is None:
                return self._selection
            return NamedGraph.without_links(self._observations.names, self._surviving)

    def _explain(self) -> Explanation:
        notes = [f"K is {self._learner.dbns} after {self._log.steps:,} steps."]
        if self._target is not None:
            notes.append("LearnAndSelect is still exploring at this K.")
        if self._given_up:
            count, first = len(self._given_up), self._given_up[0]
            notes.append(f"Targets given up as out of reach: {count:,}, such as {first}.")
        return self._graph.explain(
            {f: why for f, why in self._eliminated.items() if f not in self._surviving},
            "nothing has ruled it out" if self._select else "selection is off",
            notes,
            [*filter(None, [self._ceiling]), *self._warnings()],
        )

    @staticmethod
    def theoretical_m_and_horizon(
        *,
        k: int,
        n_features: int,
        n_actions: int,
        arity: int,
        r_max: float,
        diameter: float,
        epsilon: float,
        delta: float,
    ) -> tuple[float, float]:
        """Guo and Brunskill's bounds on m and H, without unknown constants. For reference only.

        `diameter` stands for the larger of the diameter and the mixing time.
        """
        shared = k**2 * float(n_features * n_actions * r_max) ** 4
        m = shared * float(arity) ** (4 * k + 1) * diameter**16 / epsilon**4
        m *= math.log(n_features * arity / delta)
        horizon = shared * float(arity) ** (6 * k + 1) * diameter**18 / epsilon**5
        return m, horizon * math.log(n_features * m / delta)


class EliminationOnlyFSEE(FSEE):
    """FS-EE as published: plans on all uneliminated features, so reward dips when K grows."""

    def _keep_ancestors(self) -> None:
        self._selection = self._learned_graph(self._surviving, self._surviving)
        self._features = self._surviving
