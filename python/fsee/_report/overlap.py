"""The data of the overlap plot: a policy's actions beside the logged ones, at sampled steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.column import Column
from fsee._logs.inputs import Numbers
from fsee._logs.planning import Findings

_MOST_COLUMNS, _MOST_STEPS = 4, 1500


@dataclass(frozen=True)
class Overlap:
    """Logged and chosen actions at sampled steps, as indices into `labels`; negative if unknown."""

    columns: dict[Column, Numbers]
    logged: NDArray[Any]
    chosen: NDArray[Any]
    labels: Sequence[Any]
    amounts: Numbers | None

    @classmethod
    def of(
        cls,
        known: Findings,
        seen: _core.Observations,
        first: Sequence[int],
        chosen: NDArray[Any],
        steps: NDArray[np.intp] | None = None,
    ) -> Self:
        """Samples the `steps`, where the policy takes `chosen`. Inputs in `first` lead the plot."""
        log, sample = known.log, seen.trajectories
        steps = np.arange(sample.steps) if steps is None else steps
        some = np.random.default_rng(0).permutation(len(steps))[:_MOST_STEPS]
        numbers = [*first, *known.logger.logger.parents, *known.found.structure.state]
        columns = {
            replace(log.inputs.column(n), name=log.inputs.name(n)): seen.read(n).values[steps[some]]
            for n in list(dict.fromkeys(numbers))[:_MOST_COLUMNS]
        }
        logged = log.data.actions[log.data.rows[sample.source[steps[some]]]]
        amounts = seen.action_parts[0].values if log.has_amounts else None
        return cls(columns, logged, chosen[some], log.data.action_labels, amounts)
