"""`Transitions`: logged steps, read and encoded once for offline learning and evaluation."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np

from fsee._encode.actions import Actions
from fsee._encode.schema import Schema
from fsee._logs.encoded import EncodedLog
from fsee._logs.read import minari
from fsee._logs.read.arrays import read_arrays
from fsee._logs.read.resets import Autoreset, mode_of
from fsee._logs.read.table import Roles, read_table
from fsee._saved import saved_as
from fsee._saved.pickles import OpensOldPickles


@saved_as("Transitions")
class Transitions(OpensOldPickles):
    """Logged steps: in each row an observation, the action, its reward and the next observation.

    Observations are arrays, data frames, dicts of columns, or lists of Gymnasium observations.
    A vector environment's log is shaped (steps, environments, ...). Arrays of more than 20 million
    numbers are not copied, and the log is refused once they are seen to have changed.

    Args:
        actions: For each step, a label, a number, or a row or dict of the action's parts.
        next_observations: A row that is wholly missing means that it was not recorded.
        n_bins: The number of bins for a real-valued feature, in tests on counts.
        categorical: Features whose numbers are labels, and so are never binned.
        autoreset: "next_step" (or True) if a row was spent on each reset, "same_step" if an
            ending's next observation starts the next episode, "disabled" (or False) if it is the
            final one; or a Gymnasium `AutoresetMode`. By default, rows that look like resets are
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
        autoreset: Autoreset = None,
    ) -> None:
        parts = [observations, actions, rewards, next_observations, terminated, truncated]
        self._encoded = read_arrays(parts, n_bins, _names(categorical), mode_of(autoreset))

    @classmethod
    def from_steps(
        cls,
        table: Any,
        *,
        action: str | Sequence[str],
        reward: str,
        episode: str | Sequence[str] | None = None,
        terminated: str | None = None,
        truncated: str | None = None,
        time: str | None = None,
        propensity: str | None = None,
        n_bins: int = 8,
        categorical: Iterable[str] = (),
        autoreset: Autoreset = None,
    ) -> Self:
        """From a table with one row a step. Every column that is not named here is a feature.

        A row holds a state, the action taken in it, and the reward and flags that followed. The
        next state is in columns such as `next_x` beside `x`, or else in the episode's next row. A
        row with no action is a final observation. A column `obs` of vectors gives the features
        `obs[0]`, `obs[1]` and so on.

        Args:
            action: A column, or a list of the columns that hold the action's parts.
            episode: One or more columns that tell episodes or environments apart. Their rows may
                be interleaved.
            time: Orders each episode's rows. By default they are in order.
            propensity: The chance with which the logging policy took the row's action.
            autoreset: "next_step" (or True) if the row after each ending is a final observation,
                as by default in Gymnasium's vector environments. With "same_step" or "disabled"
                (or False), that row starts the next episode.
        """
        roles = Roles(action, reward, episode, terminated, truncated, time, propensity)
        encoded = read_table(table, roles, n_bins, _names(categorical), mode_of(autoreset))
        return cls._from_record(encoded)

    @classmethod
    def from_minari(cls, dataset: Any, *, n_bins: int = 8) -> Self:
        """From a Minari dataset, or the id of one on this machine. Needs `fsee[minari]`."""
        dataset = minari.opened(dataset)
        space, categorical = dataset.action_space, minari.categorical(dataset)
        # Schema refuses several real numbers, which Actions would round to an agent's levels.
        is_amount = minari.is_amount(space)
        actions = None if is_amount else Actions.of(Schema.of_space(space, is_action=True))
        parts = minari.arrays(dataset, actions)
        encoded = cls(*parts, n_bins=n_bins, categorical=categorical, autoreset=False)._encoded
        decode = actions.decode if actions else partial(np.full, space.shape, dtype=space.dtype)
        labels = tuple(map(decode, encoded.action_labels))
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
        self._encoded.require_unchanged()
        return {"encoded": self._encoded}

    @classmethod
    def _from_record(cls, encoded: EncodedLog) -> Self:
        transitions = cls.__new__(cls)
        transitions._encoded = encoded
        return transitions


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
