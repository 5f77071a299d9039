"""Logged steps, encoded once for every use."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.actions import Actions
from fsee._encode.codes import as_codes
from fsee._encode.column import Kind
from fsee._encode.schema import Schema, TableCodes
from fsee._logs import minari
from fsee._logs.encoded import GOES_ON, NEXT_UNKNOWN, TERMINATED, EncodedLog
from fsee._logs.next_states import aligned, pooled, recorded
from fsee._logs.signals import action_codes, flags_of, require_present, rewards_of
from fsee._read.cells import Cells
from fsee._read.nested import open_observations
from fsee._read.sources import open_column, places_of
from fsee._saved import saved_as
from fsee._saved.pickles import OpensOldPickles, formerly

_MAY_BE_RESETS = (
    "Every row after an episode's end has reward 0, and was read as the start of the next. "
    "If a vector environment reset there, give autoreset=True (--autoreset)."
)


@formerly("fsee._offline.transitions.Transitions")
@saved_as("Transitions")
class Transitions(OpensOldPickles):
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
        before = open_observations(parts[0])
        after = aligned(open_observations(parts[3]), before)
        _require_rows("next_observations", after.rows, before.rows)
        codes, labels = action_codes(*_column("actions", parts[1], before.rows))
        paid = rewards_of(*_column("rewards", _summed(parts[2]), before.rows))
        over, cut = (
            np.zeros(before.rows, bool)
            if part is None
            else flags_of(*_column(name, part, len(paid)))
            for name, part in (("terminated", parts[4]), ("truncated", parts[5]))
        )

        known = recorded(after)
        schema = Schema.fit(pooled(before, after, known), n_bins, _kinds(categorical))
        states: TableCodes
        next_states: TableCodes
        if before.small is not None and after.small is not None:
            states, next_states, raw = before.small, after.small, True
        else:
            states, next_states, raw = schema.encode(before), schema.encode(after), False
            if not known.all():
                next_states = np.where(known[:, None], next_states, states)

        resets, warnings = list[int](), []
        if autoreset is not False and (over | cut).any():
            resets = _core.reset_rows(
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
        endings = as_codes(np.select([over, known], [TERMINATED, GOES_ON], NEXT_UNKNOWN))
        self._encoded = EncodedLog(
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
        source = open_observations(table)
        names = list(map(source.name, range(source.width)))
        roles = [n for n in (action, reward, episode, terminated, truncated, time) if n is not None]
        places = dict(zip(roles, places_of(roles, names, "There is no column named"), strict=True))
        if len(places) < len(roles):
            raise ValueError(f"Column {max(roles, key=roles.count)!r} is given two roles.")
        if len(roles) == len(names):
            raise ValueError("No column is left to be a feature.")

        def read(name: str) -> Cells:
            return source.column(places[name])

        def key(name: str) -> NDArray[Any]:
            require_present(name, cells := read(name))
            if name == time and cells.content == "text" and not cells.ranked:
                raise ValueError(f"{name!r} holds text, which does not put steps in order.")
            return np.unique(cells.numbers, return_inverse=True)[1]

        taken = read(action)
        acted = ~np.isnan(taken.numbers)
        if not acted.any():
            raise ValueError(f"{action!r} has no values.")
        paid = rewards_of(reward, read(reward), acted)
        never = np.zeros(source.rows, bool)
        steps, following, endings, may_be_resets = _core.link_rows(
            never.astype(np.int64) if episode is None else key(episode),
            np.empty(0, np.int64) if time is None else key(time),
            acted,
            never if terminated is None else flags_of(terminated, read(terminated), acted),
            never if truncated is None else flags_of(truncated, read(truncated), acted),
            paid,
            autoreset,
        )
        warnings = [_MAY_BE_RESETS] * may_be_resets
        if lost := np.count_nonzero(paid[~acted]):
            warnings.append(f"Rows without an action are not steps, but {lost:,} have a reward.")
        codes, labels = action_codes(action, taken.take(steps))
        features = source.take([index for index, name in enumerate(names) if name not in roles])
        schema = Schema.fit(features, n_bins, _kinds(categorical))
        states = schema.encode(features)
        rows = np.arange(len(steps), dtype=np.int64)
        parts = states[steps], states[following], False, codes, paid[steps], endings, rows
        return cls._from_record(EncodedLog(schema, labels, *parts, tuple(warnings)))

    @classmethod
    def from_minari(cls, dataset: Any, *, n_bins: int = 8) -> Self:
        """From a Minari dataset, or the id of one on this machine. Needs `fsee[minari]`."""
        dataset = minari.opened(dataset)
        actions, categorical = Actions.of(dataset.action_space), minari.categorical(dataset)
        parts = minari.arrays(dataset, actions)
        encoded = cls(*parts, n_bins=n_bins, categorical=categorical, autoreset=False)._encoded
        labels = tuple(map(actions.decode, encoded.action_labels))
        return cls._from_record(replace(encoded, action_labels=labels))

    @property
    def feature_names(self) -> list[str]:
        """The names of all the features."""
        return list(self._encoded.schema.names)

    def __len__(self) -> int:
        return len(self._encoded.rows)

    def __repr__(self) -> str:
        return f"<Transitions: {len(self):,} steps of {len(self.feature_names):,} features>"

    def _record(self) -> dict[str, Any]:
        return {"encoded": self._encoded}

    @classmethod
    def _from_record(cls, encoded: EncodedLog) -> Self:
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
