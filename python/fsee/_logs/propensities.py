"""Checks of a log's propensities, and of its columns through them."""

from dataclasses import replace

import numpy as np

from fsee import _core
from fsee._logs.encoded import EncodedLog

_MOST_STEPS = 200_000


def with_checked_propensities(data: EncodedLog, seed: int) -> EncodedLog:
    """Of two actions, the chance of one in every row is read as such. Other faults are refused."""
    if not (imbalance := _core.imbalance_of(data.sample(_MOST_STEPS, seed))):
        return data
    labels = data.action_labels
    for named in (1, 0) if len(labels) == 2 else ():
        chances = np.where(data.actions == named, data.propensities, 1 - data.propensities)
        mended = replace(data, propensities=chances)
        if chances.all() and not _core.imbalance_of(mended.sample(_MOST_STEPS, seed)):
            return mended.warned(
                f"The propensities fit as the chance of action {labels[named]!r} in every row, and "
                "not as that of the action taken. They were read so."
            )
    raise refusal(data, imbalance)


def refusal(data: EncodedLog, imbalance: _core.Imbalance) -> ValueError:
    return ValueError(
        "The propensities cannot be the chances of the actions taken. Over the steps that took "
        f"action {data.action_labels[imbalance.action]!r}, their inverses add up to "
        f"{imbalance.inverses:,.0f}, and should be near {imbalance.steps:,.0f}, the steps at which "
        "it was possible. Mend them, or leave `propensity` (--propensity) out."
    )
