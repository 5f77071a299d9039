"""Reads a log that comes as one table, with a row for each step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsee import _core
from fsee._encode.actions import MAX_ACTIONS
from fsee._encode.codes import Codes
from fsee._encode.column import Kind
from fsee._encode.schema import Schema
from fsee._logs.encoded import TERMINATED, EncodedLog, Origins
from fsee._logs.read import future
from fsee._logs.read.features import kinds_of, text_kept_whole, without_index
from fsee._logs.read.next_states import encoded_alike, endings_of, recorded
from fsee._logs.read.resets import MAY_BE_RESETS, MOST, Chain, Mode, offset_warning
from fsee._logs.read.signals import (
    ActionCodes,
    Flags,
    action_codes,
    flags_of,
    propensities_of,
    ranks_of,
    require_present,
    rewards_of,
)
from fsee._logs.reals import RealValues, Rows
from fsee._logs.vectors import open_log, parts_named
from fsee._phrases import counted, listed
from fsee._read.cells import Cells
from fsee._read.sources import Source

Names = str | Sequence[str]

_FLAGS = {"done", "dones", "terminal", "terminals", "terminated", "truncated", "timeouts"}
_EPISODE = re.compile(r"(ep|eps|episode|env|traj|trajectory|worker)[_ ]?(id|index|idx)?", re.I)
_TIME = re.compile(r"t|time|(time[_ ]?)?step|timestamp|date", re.I)
_MAX_LISTED = 5
_SAMPLED_EPISODES = 256
_SPLIT = (
    "After {}, the next row of the episode is not the next step. Episodes were split there, so a "
    "return or a gain an episode is that of the parts."
)
_NO_RESET_ROWS = (
    "No row follows an ending within its episode, and episodes do not start with reward 0, so no "
    "row was left out as a reset."
)


class Roles(NamedTuple):
    action: Names
    reward: Names
    episode: Names | None
    terminated: Names | None
    truncated: Names | None
    time: Names | None
    propensity: Names | None


def read_table(
    given: Any, roles: Roles, bins: int, categorical: list[str], mode: Mode | None
) -> EncodedLog:
    labels = [name for name in (roles.action, roles.episode, roles.time) if isinstance(name, str)]
    table = _Table(open_log(given, text_kept_whole(categorical + labels)), roles)
    features, warnings = without_index(table.take(table.features))
    links = table.link(None if mode is None else "disabled")
    first, starts = table.episode_starts(links.steps)
    idle = starts[((table.paid == 0) & ~(table.over | table.cut))[links.steps[starts]]]
    starts_reset = len(idle) >= MOST * len(starts) > 0
    if mode == "next_step" and starts_reset:
        table.acted[links.steps[idle]] = False
        links = table.link(mode := "disabled")
        warnings.append(f"Left out the first rows of {len(idle):,} episodes, as resets.")
    elif mode == "next_step" and len(starts):
        warnings.append(_NO_RESET_ROWS)
    pairs, left_out, doubtful = _next_columns(table, features.names or (), links)
    gone = {*pairs.values(), *left_out}
    if not (names := [name for name in features.names or () if name not in gone]):
        raise ValueError("No column is left to be a feature.")
    features = table.take(names)
    kinds = kinds_of(categorical, table.source)
    kinds = {name: "category" for name in names if name in kinds or pairs.get(name) in kinds}
    if pairs:
        log = _with_next_columns(table, names, pairs, links, bins, kinds, mode)
    else:
        links = table.link(mode) if mode == "next_step" else links
        log = _with_next_rows(table, features, links, bins, kinds)
    propensities = table.propensities(links.steps, log.action_labels)
    log = replace(log, propensities=propensities, truncates=bool(table.cut.any()))

    if mode is None and starts_reset and MAY_BE_RESETS not in log.warnings:
        # If episodes begin with a reset row, their second rows resemble the log's first state.
        some = idle[idle < len(log.states) - 1][:_SAMPLED_EPISODES]
        ones, twos = (np.sum(log.states[rows] == log.states[first]) for rows in (some, some + 1))
        if twos > ones:
            warnings.append(MAY_BE_RESETS)
    if len(pairs) < len(names):
        warnings += _order_warnings(table, names, links)
    if roles.episode and len(log.following):
        steps = links.steps[log.rows]
        goes_on = np.diff(table.episodes[steps], append=-1) == 0
        ended = (log.endings[log.rows] == TERMINATED) | table.cut[steps]
        if gaps := np.count_nonzero(goes_on & ~ended & (log.following < 0)):
            warnings.append(_SPLIT.format(counted(int(gaps), "step")))
    if lost := np.count_nonzero(table.paid[~table.acted]):
        warnings.append(f"Rows without an action are not steps, but {lost:,} have a reward.")
    warnings += _future_warnings(features, links, pairs, left_out, doubtful)
    return log.warned(*warnings)


@dataclass(frozen=True)
class _Links:
    """Each step's row, in order, and the row of its next state (its own row if there is none)."""

    steps: Rows
    following: Rows
    endings: Codes
    warnings: list[str]

    @property
    def linked(self) -> tuple[Rows, Rows]:
        differs = self.steps != self.following
        return self.steps[differs], self.following[differs]


class _Table:
    """A log's columns by name, and each row's action, reward, flags, episode and time."""

    def __init__(self, source: Source, roles: Roles) -> None:
        self.source, self.roles = source, roles
        self._places = {source.name(index): index for index in range(source.width)}
        self.with_roles = [name for role in roles for name in self._parts(role)]
        if len(set(self.with_roles)) < len(self.with_roles):
            twice = max(self.with_roles, key=self.with_roles.count)
            raise ValueError(f"Column {twice!r} is given two roles.")
        self.features = [name for name in self._places if name not in self.with_roles]
        if not self.features:
            raise ValueError("No column is left to be a feature.")
        if not (action := self._parts(roles.action)):
            raise ValueError("action must name at least one column.")
        self.acted: Flags = np.any([~np.isnan(self.read(n).numbers) for n in action], axis=0)
        if not self.acted.any():
            raise ValueError(f"{roles.action!r} has no values.")
        self.action_names = tuple(action)
        for name in action:
            require_present(name, self.read(name), self.acted)
        factors = [rewards_of(n, self.read(n), self.acted) for n in self._parts(roles.reward)]
        self.paid: NDArray[np.float64] = np.sum(factors, axis=0)
        self.over, self.cut = self._flags(roles.terminated), self._flags(roles.truncated)
        self.episodes = self._ranks(roles.episode)
        self._times = (
            np.empty(0, np.int64) if roles.time is None else self._ranks(roles.time, ordered=True)
        )

    def read(self, name: str) -> Cells:
        return self.source.column(self._places[name])

    def take(self, names: Sequence[str], rows: Rows | None = None) -> Source:
        columns = self.source.take([self._places[name] for name in names])
        if rows is None:
            return columns
        small = None if columns.small is None else columns.small[rows]
        return replace(
            columns, rows=len(rows), read=lambda i, _: columns.column(i).take(rows), small=small
        )

    def next_states(self, names: list[str], pairs: dict[str, str], links: _Links) -> Source:
        """Each feature's next values: from its next-value column in `pairs`, else the next row."""
        if len(pairs) == len(names):
            return replace(self.take([pairs[n] for n in names], links.steps), names=tuple(names))

        def read(_: int, name: str) -> Cells:
            rows = links.steps if name in pairs else links.following
            return self.read(pairs.get(name, name)).take(rows)

        return Source(len(links.steps), len(names), tuple(names), read)

    def actions(self, steps: Rows) -> ActionCodes:
        names = self._parts(role := self.roles.action)
        found = action_codes(self.take(names, steps))
        if isinstance(role, str) and all(name.startswith(f"{role}.") for name in names):
            keys = [name[len(role) + 1 :] for name in names]
            rows = found.labels if keys[1:] else zip(found.labels)
            return found._replace(labels=tuple(dict(zip(keys, row, strict=True)) for row in rows))
        return found

    def propensities(self, steps: Rows, actions: Sequence[Any]) -> NDArray[np.float64]:
        """The steps' propensities, or an empty array if no column gives them."""
        if len(names := self._parts(self.roles.propensity)) > 1:
            raise ValueError("propensity must name one column: the chance of the action taken.")
        if not names:
            return np.empty(0)
        is_step = np.isin(np.arange(self.source.rows), steps)
        seldom_repeat = 2 * len(actions) > min(len(steps), MAX_ACTIONS)
        return propensities_of(names[0], self.read(names[0]), is_step, seldom_repeat)[steps]

    def origins(self, steps: Rows, merged: bool, undivided: bool = False) -> Origins:
        times = self._times[steps] if len(self._times) else self._times
        return Origins(self.source.rows, steps, times.astype(np.float64), undivided, merged)

    def link(self, mode: Mode | None) -> _Links:
        has_resets = mode == "next_step"
        # `link_rows` needs reward 0 in reset rows; pass zeros, as the user's may be any constant.
        paid = np.zeros_like(self.paid) if has_resets else self.paid
        flags, resets = (self.acted, self.over, self.cut), None if mode is None else has_resets
        steps, following, endings, may_be_resets = _core.link_rows(
            self.episodes, self._times, *flags, paid, resets
        )
        warnings = [MAY_BE_RESETS] if may_be_resets else []
        if has_resets:
            warnings += offset_warning(self.paid[np.setdiff1d(np.flatnonzero(self.acted), steps)])
        return _Links(steps, following, endings, warnings)

    def episode_starts(self, steps: Rows) -> tuple[int, Rows]:
        """Indices in `steps` of the log's first step, and of episode starts after the first ending.

        The later starts may be reset rows. They are returned only if every row is a step and the
        episode number changes at each ending.
        """
        ends = (self.over | self.cut)[steps]
        is_start = np.diff(self.episodes[steps], prepend=-1, append=-1) != 0
        starts = np.flatnonzero(is_start[:-1])
        if len(steps) < len(self.acted) or not ends.any() or (ends & ~is_start[1:]).any():
            return 0, starts[:0]
        has_clock = len(self._times) and np.ptp(self._times[steps[starts]])
        clock = self._times[steps] if has_clock else steps
        return starts[clock[starts].argmin()], starts[clock[starts] > clock[ends].min()]

    def _parts(self, role: Names | None) -> list[str]:
        is_list = np.iterable(role) and not isinstance(role, str)
        names: Any = [] if role is None else role if is_list else [role]
        return [part for name in names for part in parts_named(name, self._places)]

    def _flags(self, role: Names | None) -> Flags:
        flags = np.zeros(self.source.rows, bool)
        for name in self._parts(role):
            flags |= flags_of(name, self.read(name), self.acted)
        return flags

    def _ranks(self, role: Names | None, ordered: bool = False) -> Rows:
        columns = {name: self.read(name) for name in self._parts(role)}
        return ranks_of(columns, self.source.rows, ordered)


def _next_columns(
    table: _Table, names: Sequence[str], links: _Links
) -> tuple[dict[str, str], list[str], list[str]]:
    """Returns {feature: its next-value column}, future columns to drop, and suspected ones."""
    later = future.present_names([*names, *table.with_roles])
    later = {name: present for name, present in later.items() if name not in table.with_roles}
    steps, following = links.linked
    all_paired = set(names) <= {*later, *later.values()}
    pairs: dict[str, str] = {}
    left_out, doubtful = [], []
    for name, present in later.items():
        if not (
            future.says_next(name)
            or future.names_a_state(name)
            or (all_paired and present not in table.with_roles)
            or future.share_equal(table.read(name).take(steps), table.read(present).take(following))
            >= MOST
        ):
            if present not in table.with_roles:
                doubtful.append(name)
        elif present in pairs or present in later or present in table.with_roles:
            left_out.append(name)
        else:
            pairs[present] = name
    for name in names:
        if name not in later and any(signs := (future.says_next(name), future.names_a_state(name))):
            (left_out if all(signs) else doubtful).append(name)
    return pairs, left_out, doubtful


def _with_next_rows(
    table: _Table, features: Source, links: _Links, bins: int, kinds: dict[str, Kind]
) -> EncodedLog:
    """Encodes the log, taking each step's next state from the next row of its episode."""
    schema, steps = Schema.fit(features, bins, kinds, sampled=True), links.steps
    states, (codes, actions, merged) = schema.encode(features), table.actions(steps)
    rows = np.arange(len(steps), dtype=np.int64)
    undivided = not (table.roles.episode or links.endings[:-1].any() or table.over.any())
    return EncodedLog(
        schema=schema,
        action_labels=actions,
        states=states[steps],
        next_states=states[links.following],
        raw=False,
        actions=codes,
        rewards=table.paid[steps],
        endings=links.endings,
        rows=rows,
        warnings=tuple(links.warnings),
        action_names=table.action_names,
        following=np.where(links.following == np.append(steps[1:], -1), rows + 1, -1),
        reals=RealValues.of_table(schema, features, steps, links.following),
        origins=table.origins(steps, merged, undivided),
    )


def _with_next_columns(
    table: _Table,
    names: list[str],
    pairs: dict[str, str],
    links: _Links,
    bins: int,
    kinds: dict[str, Kind],
    mode: Mode | None,
) -> EncodedLog:
    """Encodes the log, taking next states from columns: `pairs` maps a feature to its column."""
    steps = links.steps
    before, after = table.take(names, steps), table.next_states(names, pairs, links)
    known = recorded(table.take(list(pairs.values()), steps))
    schema, states, next_states, raw = encoded_alike(before, after, known, bins, kinds)

    paired = [name in pairs for name in names]
    over, cut = links.endings == TERMINATED, table.cut[steps]
    episodes = table.episodes[steps]
    last = np.append(episodes[1:] != episodes[:-1], False)
    now, then = (codes if all(paired) else codes[:, paired] for codes in (states, next_states))
    codes, actions, merged = table.actions(steps)
    chain = Chain(now, then, codes, table.paid[steps], over, cut, last)
    resets = chain.resets(mode, guess=False)
    warnings = resets.warnings
    if resets.hide_final_states:
        known &= ~(cut | last)
    if not all(paired):  # unpaired features come from the next row, if that is the next step
        follows = links.following != steps
        reached = schema.encode(table.take(names, links.following))[:, paired]
        in_order = (then == reached).all(axis=1)
        if follows.any() and in_order[follows & known].sum() < MOST * (follows & known).sum():
            lacking = listed([name for name in names if name not in pairs], _MAX_LISTED, repr)
            warnings.append(
                f"There are no next values of {lacking}, and the next row is often not the next "
                "step. Give the episode and time, add those next values, or leave the columns out."
            )
        known &= follows & in_order
    rows = np.delete(np.arange(len(steps), dtype=np.int64), resets.rows)
    return EncodedLog(
        schema=schema,
        action_labels=actions,
        states=states,
        next_states=next_states,
        raw=raw,
        actions=codes,
        rewards=table.paid[steps],
        endings=endings_of(over, known),
        rows=rows,
        warnings=tuple(warnings),
        action_names=table.action_names,
        following=chain.following(rows),
        reals=RealValues.of_pair(schema, before, after),
        origins=table.origins(steps, merged),
    )


def _order_warnings(table: _Table, names: Sequence[str], links: _Links) -> Iterator[str]:
    """Warns of features, named like an episode or a time, that contradict the rows' order."""
    for role, pattern, breaks in (("episode", _EPISODE, np.not_equal), ("time", _TIME, np.greater)):
        suspects = names if role == "episode" or not table.roles.time else ()
        for name in filter(pattern.fullmatch, suspects):
            now, then = (table.read(name).numbers[rows] for rows in links.linked)
            if count := int(breaks(now, then).sum()):
                yield (
                    f"The next row was read as the next state, but {name!r} says otherwise in "
                    f"{counted(count, 'step')}. Give it as the {role} (--{role}), unless it is a "
                    "feature."
                )


def _future_warnings(
    features: Source, links: _Links, pairs: dict[str, str], left_out: list[str], doubtful: list[str]
) -> Iterator[str]:
    def some(names: Sequence[str]) -> str:
        return listed(names, _MAX_LISTED, repr)

    if pairs:
        yield (
            f"Read {some(list(pairs.values()))} as the next state of {some(list(pairs))}, and not "
            "as a feature. Rename a column that is known before the action."
        )
    if left_out:
        yield f"Left out {some(left_out)}, since a policy cannot read the next step."
    if doubtful:
        yield (
            f"Read {some(doubtful)} as part of the present state. If a column is known only after "
            "the action, leave it out, or name it next_x beside the feature x."
        )
    if copies := list(future.copies_of_next_rows(features, *links.linked)):
        found = listed(copies, _MAX_LISTED, lambda c: f"{c[0]!r} equals the next row's {c[1]!r}")
        yield (
            f"{found}. If such a column is known only after the action, the policy reads the "
            f"future: leave it out, or name it like {'next_' + copies[0][1]!r}."
        )
    if flags := [name for name in features.names or () if name.casefold() in _FLAGS]:
        yield (
            f"Read {some(flags)} as part of the present state. If a column says how the step "
            "ended, give it as terminated or truncated."
        )
