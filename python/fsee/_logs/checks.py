"""Checks a log for unflagged terminations, numbers that are categories, and bad propensities."""

from dataclasses import dataclass, replace

import numpy as np

from fsee import _core
from fsee._encode.actions import MAX_ACTIONS
from fsee._logs.encoded import TERMINATED, EncodedLog
from fsee._logs.inputs import Inputs, sampled_steps
from fsee._logs.propensities import with_checked_propensities, without_caused_columns
from fsee._logs.recoding import as_labels

_FEWEST_CUTS = 10
_FEWEST_LABELS = 6
"""A spline fits a feature with fewer distinct values exactly, so categories would add nothing."""
_FEW_ACTIONS = 12
"""Up to this many distinct numeric actions count as discrete and ordered, not continuous."""
_TABLED_ACTIONS = 32
"""Up to this many numeric actions stay discrete if a feature has too many labels for fitted Q."""
_REPEATS = 20
"""Non-integer actions with fewer steps than this per distinct value are taken as continuous."""
_MOST_STEPS = 20_000


@dataclass(frozen=True)
class CheckedLog:
    data: EncodedLog
    inputs: Inputs
    has_amounts: bool
    labelled: tuple[int, ...] = ()
    """The numeric features that were found to be unordered categories."""
    caused: tuple[int, ...] = ()
    """The features that the action caused, which now hold a constant."""
    has_subjects: bool = False
    """Whether each row was found to be a one-step episode."""


def checked(data: EncodedLog, seed: int, threads: int) -> CheckedLog:
    data.require_unchanged()
    inputs = Inputs.of(data)
    data = _with_unflagged_endings(data, inputs, seed, threads)
    columns, (part, *other_parts) = data.schema.columns, inputs.action.columns
    many_numbers = (
        not other_parts and part.content == "number" and len(data.action_labels) > _FEW_ACTIONS
    )
    numbered = [feature for feature in range(len(columns)) if _may_be_labels(data, feature)]
    if not (many_numbers or numbered or len(data.propensities)):
        return CheckedLog(data, inputs, has_amounts=False)

    most_steps = len(data.rows) if len(data.propensities) else _MOST_STEPS
    steps = min(sampled_steps(len(columns)), most_steps)
    seen = inputs.observe(data, range(len(columns)), steps, seed)
    labelled = [f for f in numbered if _core.numbering_of_feature(seen, f) == "labels"]
    numbering = _numbering_of_action(data, seen) if many_numbers else ""
    if numbering == "amounts" and _needs_tables(data, labelled):
        numbering = ""
    if data.origins.merged_actions and numbering != "amounts":
        raise ValueError(
            f"There are over {MAX_ACTIONS:,} different actions, and nothing in the log follows "
            "them as amounts. Actions must be one amount, or a few repeated choices."
        )
    caused: list[int] = []
    # A continuous action's propensity may cover a range, so summing inverses cannot check it.
    if len(data.propensities) and numbering != "amounts":
        given, data = data, with_checked_propensities(data, seed)
        seen = seen if data is given else inputs.observe(data, range(len(columns)), steps, seed)
        data, caused = without_caused_columns(data, seen, threads)
    labelled = [feature for feature in labelled if feature not in caused]
    data = as_labels(data, labelled) if labelled else data
    inputs = Inputs.of(data, labels=numbering == "labels")
    return CheckedLog(data, inputs, numbering == "amounts", tuple(labelled), tuple(caused))


def _may_be_labels(data: EncodedLog, feature: int) -> bool:
    column = data.schema.columns[feature]
    if column.kind != "ordered" or column.content != "number" or column.identifier:
        return False
    if not column.binned:
        return len(column.values) >= _FEWEST_LABELS and all(type(v) is int for v in column.values)
    assert data.reals
    some = data.reals.now[feature][:: 1 + len(data.actions) // 1000]
    return not ((some % 1 > 0) | (np.abs(some) >= 2**53)).any()


def _numbering_of_action(data: EncodedLog, seen: _core.Observations) -> str:
    """Gives "amounts" (continuous), "labels" (unordered), or "" (ordered; integers' default)."""
    are_whole = not (seen.action_parts[0].values % 1).any()
    if _REPEATS * len(data.action_labels) > len(data.rows) and not are_whole:
        return "amounts"
    return _core.numbering_of_action(seen) or ("" if are_whole else "amounts")


def _needs_tables(data: EncodedLog, labelled: list[int]) -> bool:
    """Whether actions must stay discrete for tabular planning, as fitted Q pools rare labels."""
    columns = list(enumerate(data.schema.columns))
    if len(data.action_labels) > _TABLED_ACTIONS or any(
        column.binned and feature not in labelled for feature, column in columns
    ):
        return False
    return any(
        len(np.unique(data.reals.now[feature]) if column.binned and data.reals else column.values)
        > _core.MOST_INDICATORS
        for feature, column in columns
        if not column.identifier and (column.kind == "category" or feature in labelled)
    )


def _with_unflagged_endings(
    data: EncodedLog, inputs: Inputs, seed: int, threads: int
) -> EncodedLog:
    """Marks early episode ends as terminal if they are predictable and no truncation is flagged."""
    if data.truncates or len(cuts := data.sample(1, seed).early_cuts) < _FEWEST_CUTS:
        return data
    endings = data.endings.copy()
    endings[data.rows[cuts]] = TERMINATED
    ended = replace(data, endings=endings)
    # A truncated step gives no Bellman target, so as truncations these would waste most of the log.
    if 2 * len(cuts) > len(data.rows):
        return ended
    features = len(data.schema.columns)
    seen = inputs.observe(data, range(features), sampled_steps(features), seed)
    if not _core.cuts_end_task(seen, threads):
        return data
    return ended.warned(
        f"{len(cuts):,} episodes stop early with no termination, and their last steps are unlike "
        "the others. So those were read as ends of the task. Mark such steps with `terminated` "
        "(--terminated)."
    )
