"""Logged steps, encoded once for every use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee._data.cells import Cells
from fsee._data.codes import Codes, as_codes, checked, row_chunks
from fsee._data.column import Kind
from fsee._data.sources import open_column
from fsee._data.steps import Steps
from fsee._data.table import TableCodes, TableSchema
from fsee._io import Saveable
from fsee._offline import observations as tables
from fsee._offline.episodes import Rows, autoreset_rows, link_rows
from fsee._offline.signals import Flags, action_codes, flags_of, require_present, rewards_of

GOES_ON, TERMINATED, NEXT_UNKNOWN = range(3)
"""How a step ends, in the codes of the core's log."""


@dataclass(frozen=True, eq=False)
class Encoded:
    """The steps are the `rows` of the arrays. An unknown next state repeats the state."""

    schema: TableSchema
    action_labels: tuple[Any, ...]
    states: TableCodes
    next_states: TableCodes
    raw: bool
    """Whether the states are the user's own bytes, which are encoded as they are read."""
    actions: Codes
    rewards: NDArray[np.float64]
    endings: Codes
    rows: NDArray[np.int64]
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        count = len(self.actions)
        tables_fit = self.states.shape == self.next_states.shape == (count, len(self.schema.names))
        if not tables_fit or not self.rewards.shape == self.endings.shape == (count,):
            raise ValueError("The parts of the log differ in shape.")
        checked("actions", self.actions, 1, len(self.action_labels))
        if not len(checked("rows", self.rows, 1, count)):
            raise ValueError("The log has no steps.")

    def steps(self, which: slice | Rows) -> Steps:
        rows = self.rows[which]
        states, next_states = (
            as_codes(self.schema.encode(table[rows]) if self.raw else table[rows])
            for table in (self.states, self.next_states)
        )
        rewards = self.rewards[rows, None]
        return Steps(states, self.actions[rows], rewards, next_states, self.endings[rows])

    def chunks(self, start: int = 0, stop: int | None = None) -> Iterator[Steps]:
        wanted = np.arange(len(self.rows))[start:stop]
        return (self.steps(wanted[some]) for some in row_chunks(len(wanted), self.states.shape[1]))


class Transitions(Saveable):
    """Logged steps: in each row an observation, the action, its reward and the next observation.

    Observations are arrays, data frames, dicts of columns, or lists of Gymnasium observations.
    Arrays of bytes are not copied, so leave them unchanged while this is in use.

    Args:
        next_observations: A row that is wholly missing means that it was not recorded.
        n_bins: For each real-valued feature. States and next states share their edges.
        categorical: Features whose numbers are labels, and so are never binned.
        autoreset: Whether a vector environment spent a row on each reset. By default such rows are
            left out, with a warning, if one follows every ending.
    """

    def __init__(
        self,
        observations: Any,
        actions: Any,
        rewards: Any,
        next_observations: Any,
        terminated: Any = None,
        truncated: Any = None,
        *,
        n_bins: int = 8,
        categorical: Iterable[str] = (),
        autoreset: bool | None = None,
    ) -> None:
        parts = [observations, actions, rewards, next_observations, terminated, truncated]
        if isinstance(actions, np.ndarray) and actions.ndim == 2:
            parts = _from_vector(parts, actions.shape)
        before = tables.open_observations(parts[0])
        after = tables.aligned(tables.open_observations(parts[3]), before)
        _require_rows("next_observations", after.rows, before.rows)
        codes, labels = action_codes(*_column("actions", parts[1], before.rows))
        paid = rewards_of(*_column("rewards", _summed(parts[2]), before.rows))
        over, cut = (
            np.zeros(before.rows, bool)
            if part is None
            else flags_of(*_column(name, part, len(paid)))
            for name, part in (("terminated", parts[4]), ("truncated", parts[5]))
        )

        known = tables.recorded(after)
        schema = TableSchema.fit(tables.pooled(before, after, known), n_bins, _kinds(categorical))
        states: TableCodes
        next_states: TableCodes
        if before.small is not None and after.small is not None:
            states, next_states, raw = before.small, after.small, True
        else:
            states, next_states, raw = schema.encode(before), schema.encode(after), False
            if not known.all():
                next_states = np.where(known[:, None], next_states, states)

        resets, warnings = np.empty(0, np.intp), []
        if autoreset is not False and (over | cut).any():
            resets = autoreset_rows(
                over | cut, paid, lambda ends, rows: np.array_equal(next_states[ends], states[rows])
            )
            if autoreset and not len(resets):
                raise ValueError(
                    "These are not autoreset rows: some ending is not followed by a row that "
                    "starts from its final observation and has reward 0."
                )
            if autoreset is None and len(resets):
                warnings.append(
                    f"Left out {len(resets):,} rows in which a vector environment seems only to "
                    "have reset. If they are real steps, give Transitions autoreset=False."
                )
        rows = np.delete(np.arange(before.rows, dtype=np.int64), resets)
        endings = _endings(over, known)
        self._encoded = Encoded(
            schema, labels, states, next_states, raw, codes, paid, endings, rows, tuple(warnings)
        )

    @classmethod
    def from_steps(
        cls,
        table: Any,
        *,
        action: str,
        reward: str,
        episode: str | None = None,
        terminated: str | None = None,
        truncated: str | None = None,
        time: str | None = None,
        n_bins: int = 8,
        categorical: Iterable[str] = (),
        autoreset: bool | None = None,
    ) -> Self:
        """From a table with one row a step. Every column that is not named here is a feature.

        A row holds a state, the action taken in it, and the reward and flags that followed. The
        next state is the episode's next row. A row with no action is a final observation.

        Args:
            episode: Tells episodes or environments apart. Their rows may be interleaved.
            time: Orders each episode's rows. By default they are in order.
            autoreset: Whether the row after each ending is a final observation, as in the logs of
                Gymnasium's vector environments.
        """
        source = tables.open_observations(table)
        names = source.names or tuple(f"x{index}" for index in range(source.width))
        roles = [n for n in (action, reward, episode, terminated, truncated, time) if n is not None]
        for name in roles:
            if name not in names:
                raise ValueError(f"There is no column named {name!r}.")
            if roles.count(name) > 1:
                raise ValueError(f"Column {name!r} is given two roles.")
        if len(roles) == len(names):
            raise ValueError("No column is left to be a feature.")

        def read(name: str) -> Cells:
            return source.read(names.index(name), name)

        def key(name: str) -> NDArray[Any]:
            require_present(name, cells := read(name))
            if name == time and cells.content == "text" and not cells.ranked:
                raise ValueError(f"{name!r} holds text, which does not put steps in order.")
            return cells.numbers

        taken = read(action)
        acted = ~np.isnan(taken.numbers)
        if not acted.any():
            raise ValueError(f"{action!r} has no values.")
        paid = rewards_of(reward, read(reward), acted)
        never = np.zeros(source.rows, bool)
        links = link_rows(
            never if episode is None else key(episode),
            None if time is None else key(time),
            acted,
            paid,
            never if terminated is None else flags_of(terminated, read(terminated), acted),
            never if truncated is None else flags_of(truncated, read(truncated), acted),
            autoreset,
        )
        steps, warnings = links.steps, list(links.warnings)
        if lost := np.count_nonzero(paid[~acted]):
            warnings.append(f"Rows without an action are not steps, but {lost:,} have a reward.")
        codes, labels = action_codes(action, replace(taken, numbers=taken.numbers[steps]))
        places = [index for index, name in enumerate(names) if name not in roles]
        features = tables.columns_of(replace(source, names=names), places)
        schema = TableSchema.fit(features, n_bins, _kinds(categorical))
        states = schema.encode(features)
        return cls._restore(
            Encoded(
                schema,
                labels,
                states[steps],
                states[links.following],
                False,
                codes,
                paid[steps],
                _endings(links.terminated, links.following != steps),
                np.arange(len(steps), dtype=np.int64),
                tuple(warnings),
            )
        )

    @classmethod
    def from_minari(cls, dataset: Any, *, n_bins: int = 8) -> Self:
        """From a Minari dataset, or the id of one on this machine. Needs `fsee[minari]`."""
        from fsee._offline.minari import read_minari

        log = read_minari(dataset)
        encoded = cls(
            *log.parts, n_bins=n_bins, categorical=log.categorical, autoreset=False
        )._encoded
        labels = tuple(map(log.actions.decode, encoded.action_labels))
        return cls._restore(replace(encoded, action_labels=labels))

    @property
    def feature_names(self) -> list[str]:
        """The names of all the features."""
        return self._encoded.schema.names

    def __len__(self) -> int:
        return len(self._encoded.rows)

    def __repr__(self) -> str:
        return f"<Transitions: {len(self):,} steps of {len(self.feature_names):,} features>"

    def _state(self) -> dict[str, Any]:
        return {"encoded": self._encoded}

    @classmethod
    def _restore(cls, encoded: Encoded) -> Self:
        transitions = cls.__new__(cls)
        transitions._encoded = encoded
        return transitions


def _from_vector(parts: list[Any], lead: tuple[int, ...]) -> list[Any]:
    """Arrays shaped (steps, environments, ...) as one row a step."""
    if getattr(parts[0], "shape", ())[:2] != lead or np.shape(parts[2]) != lead:
        return parts
    return [None if p is None else np.reshape(p, (-1, *np.shape(p)[2:])) for p in parts]


def _summed(rewards: Any) -> Any:
    """Separately observed factors as their total."""
    is_table = isinstance(rewards, np.ndarray) and rewards.ndim == 2 and rewards.dtype.kind in "fiu"
    return rewards.sum(axis=1) if is_table else rewards


def _column(name: str, given: Any, rows: int) -> tuple[str, Cells]:
    _, cells = open_column(given, name)
    _require_rows(name, len(cells.numbers), rows)
    return name, cells


def _require_rows(name: str, found: int, rows: int) -> None:
    if found != rows:
        raise ValueError(f"observations has {rows:,} rows, but {name} has {found:,}.")


def _kinds(categorical: Iterable[str]) -> dict[str, Kind]:
    return dict.fromkeys([categorical] if isinstance(categorical, str) else categorical, "category")


def _endings(terminated: Flags, next_known: Flags) -> Codes:
    return as_codes(np.select([terminated, next_known], [TERMINATED, GOES_ON], NEXT_UNKNOWN))
