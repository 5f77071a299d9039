"""Balance checks of a log's propensities, which also find columns that the action caused."""

from dataclasses import replace

import numpy as np

from fsee import _core
from fsee._logs.encoded import EncodedLog
from fsee._logs.recoding import as_constants
from fsee._phrases import listed

_MOST_STEPS = 200_000
_MAX_LISTED = 5


def with_checked_propensities(data: EncodedLog, seed: int) -> EncodedLog:
    """Raises on unbalanced propensities, unless they fit as P(one fixed action of two)."""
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
    if imbalance.action is None:
        where, bound = "all steps", "at least"
    else:
        where, bound = f"the steps that took action {labels[imbalance.action]!r}", "near"
    raise ValueError(
        f"The propensities cannot be the chances of the actions taken. Over {where}, their "
        f"inverses add up to {imbalance.inverses:,.0f}, and should be {bound} "
        f"{imbalance.steps:,.0f}. Mend them, or leave `propensity` (--propensity) out."
    )


def without_caused_columns(
    data: EncodedLog, seen: _core.Observations, threads: int
) -> tuple[EncodedLog, list[int]]:
    """Blanks columns left unbalanced by inverse propensity weights, or drops the propensities."""
    if not (unbalanced := _core.features_after_the_action(seen)):
        return data, []
    names = listed([data.schema.names[feature] for feature in unbalanced], _MAX_LISTED, repr)
    parents = _core.parents_of_propensities(seen, threads)
    if not set(parents.features) & set(unbalanced):
        warning = (
            f"Left out {names}. Weighting by the propensities balances every column that is known "
            "before the action, and these differ by action all the same. So the action caused "
            "them, or else the propensities overlook them and must be mended."
        )
        return as_constants(data, unbalanced).warned(warning), unbalanced
    if not parents.determine:
        raise ValueError(
            f"Weighting by the propensities does not balance {names} across the actions. Either "
            "the action caused such a column, which must then be left out, or the propensities are "
            "not exact, and `propensity` (--propensity) must be left out."
        )
    warning = (
        f"Left out the propensities. They follow the log's columns, yet do not balance {names}, so "
        "they are estimates rather than the chances with which actions were drawn."
    )
    return replace(data, propensities=np.empty(0)).warned(warning), []
