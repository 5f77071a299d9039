"""AutoFSEE: FS-EE's ideas, with none of its constants."""

from dataclasses import dataclass
from typing import Any, Self

from gymnasium import Space

from fsee import _core
from fsee._data.codes import Codes
from fsee._data.steps import Steps
from fsee._evidence import Explanation
from fsee._network import Network
from fsee._offline.replay import replay
from fsee._offline.transitions import Transitions
from fsee._settings import between
from fsee.agents._agent import Agent

WORK_A_STEP = 200_000
"""The processor cycles, roughly, that each step earns for sweeps, and again for planning."""
MOST_WORK = 2e9
"""The most that one search spends on sweeps, so that a step costs no more late in a run."""
ITERATIONS = 15
"""Of each new plan, which starts from the last."""
MAX_PAIRS = 2**23
"""Of an action and one feature's value. Visits to each are counted."""


@dataclass(frozen=True)
class Progress:
    """The last search and the plans, with the steps at which they were made."""

    focus: _core.Focus
    searched_at: int
    swept_at: int
    news_at: int
    plans: dict[bool, tuple[int, _core.Plan]]


class AutoFSEE(Agent):
    """Learns which features matter from a scalar reward, and plans on those alone.

    From time to time it searches all its experience for the reward's terms and for the parents of
    each feature that they lead back to. It explores by being optimistic about every part of that
    model that it has seldom seen.

    Args:
        select: Whether to drop features at all.
        discount: Of the planner.
    """

    def __init__(
        self,
        observation_space: Space[Any],
        action_space: Space[Any],
        *,
        select: bool = True,
        discount: float = 0.98,
        seed: int = 0,
    ) -> None:
        super().__init__(observation_space, action_space, seed=seed)
        arity, name = max(zip(self._observations.arities, self._observations.names, strict=True))
        if arity * self._actions.n > MAX_PAIRS:
            raise ValueError(
                f"{self._actions.n:,} actions times the {arity:,} values of {name!r} is past the "
                f"limit of {MAX_PAIRS:,}."
            )
        self._selects = bool(select)
        self._discount = between("discount", discount, 0, 1)
        self._focus = _core.Focus(_core.Network(), [], seeking=True)
        self._selection = Network(self._observations.names)
        self._controller: _core.Controller | None = None
        self._searched_at = self._swept_at = self._news_at = 0
        self._plans: dict[bool, tuple[int, _core.Plan]] = {}  # by `explore`, with its step

    def warm_start(self, transitions: Transitions) -> Self:
        """Learns from logged steps as if it had taken them, and returns the agent.

        Features are matched by name, or by place if the log has no names.
        """
        chunks = replay(transitions, self._observations, self._actions)
        with self._lock:
            for chunk in chunks:
                self._log.append(*vars(chunk).values())
            self._swept_at, self._plans = 0, {}  # so that the search is a deep one
            self._search()
        return self

    def _learn(
        self, state: Codes, action: int, rewards: list[float], next_state: Codes, terminated: bool
    ) -> None:
        now = self._log.steps
        if self._controller is not None and self._controller.catch_up():
            self._news_at = now
        # Gaps grow with the log, so the cost of searching it does not grow for each step.
        share = min(0.5, (0.04 if self._focus.seeking or now < 300 else 0.1) + now / 40_000)
        if now - self._searched_at >= max(4, share * self._searched_at):
            self._search()

    def _search(self) -> None:
        now = self._log.steps
        # Work is saved up for one deep search, rather than spread over many shallow ones.
        deep = now >= 1.5 * self._swept_at
        work = min(MOST_WORK, WORK_A_STEP * (now if deep else now / 50))
        focus = _core.refocus(self._log, self._focus.network, work, self._selects)
        self._adopt(focus, now)
        self._swept_at = now if deep else self._swept_at

    def _adopt(self, focus: _core.Focus, step: int) -> None:
        controller = _core.Controller(
            self._log, focus.network, focus.features, step, focus.seeking, self._discount
        )
        also = () if self._selects else focus.features
        selection = Network.of_search(self._observations.names, focus.network, also)
        if focus.features != self._focus.features or not controller.exact:
            self._plans = {}
        self._focus, self._controller, self._selection = focus, controller, selection
        self._searched_at = step

    def _choose(self, state: Codes, explore: bool) -> int:
        if self._controller is None:
            return self._any_action() if explore else 0
        stance = _core.Stance.OPTIMISTIC if explore else _core.Stance.NEUTRAL
        now = self._log.steps
        made_at, plan = self._plans.get(explore, (-1, _core.Plan()))
        wait = ITERATIONS * self._controller.operations / WORK_A_STEP
        if self._news_at <= made_at:
            wait = 4 * wait + min(now / 50, 200)
        if made_at < self._searched_at or now - made_at > wait:
            plan = self._controller.plan(stance, plan, ITERATIONS if explore else 200)
            self._plans[explore] = now, plan
        values = self._controller.action_values(state, stance, plan, self._seed + now)
        return self._best_action(values, explore)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"select": self._selects, "discount": self._discount}

    def _progress(self) -> Progress:
        plans = dict(self._plans)
        return Progress(self._focus, self._searched_at, self._swept_at, self._news_at, plans)

    def _resume(self, log: Steps, progress: Progress) -> None:
        if progress.searched_at:
            # A controller sizes up its model when it is made, so it must see the log as it was.
            log.append_to(self._log, progress.searched_at)
            self._adopt(progress.focus, progress.searched_at)
        log.append_to(self._log)
        if self._controller is not None:
            self._controller.catch_up()
        self._swept_at, self._news_at = progress.swept_at, progress.news_at
        self._plans = progress.plans

    @property
    def _network(self) -> Network:
        return self._selection

    @property
    def planner(self) -> str:
        """ "exact", or "sampling" while the features' joint space is too large to solve."""
        controller = self._controller
        return "exact" if controller is None or controller.exact else "sampling"

    def explain(self) -> Explanation:
        """For each feature, whether it is kept or dropped, and the evidence."""
        with self._lock:
            network = self._selection
            notes = [f"The structure was last searched at step {self._searched_at:,}."]
            if extra := sorted(set(self._focus.features) - set(network.selected)):
                names = ", ".join(network.named(extra))
                notes.append(f"While rewards are rare it also explores: {names}.")
            if self.planner == "sampling":
                notes.append(
                    "It uses the sampling planner: the kept features have too many joint values "
                    "to solve exactly."
                )
            return network.explain(None, "selection is off", notes)
