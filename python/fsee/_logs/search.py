"""The search for a log's state. Sums of terms decide where real values or lags matter, and tables
of counts elsewhere.
"""

from dataclasses import dataclass, field, replace

from fsee import _core
from fsee._logs.encoded import TERMINATED, EncodedLog
from fsee._logs.inputs import Inputs

_BASE_WORK, _WORK_A_CELL = 4e9, 20
"""The processor cycles, roughly, that the table search may spend on sweeps."""
_QUICK_SHARE = 0.01
"""Of that, for a search that only confirms a lag."""
_FEWEST_CUTS = 10
_FEATURE_LAGS, _ACTION_LAGS = 3, 6
"""How far back is tested, whatever `max_lag` is. The action is only one column, and often late."""
_MOST_CELLS = 16_000_000
"""Steps times inputs, of which each takes about 12 bytes."""
_FEWEST_STEPS, _ENOUGH_STEPS, _MOST_STEPS = 5_000, 20_000, 60_000
"""Of the sample that terms are found on. At the last, the faintest parent that is kept is clear."""


@dataclass(frozen=True)
class Tables:
    """The table search's network, and the same with its log on the necessary features alone."""

    network: _core.Network
    narrow_log: _core.Log
    narrow: _core.Network


@dataclass(frozen=True)
class Finding:
    """Inputs are numbered as by `Inputs`."""

    graph: _core.Graph
    structure: _core.Structure
    whole: _core.Structure
    """With the lags that matter but are past `max_lag`."""
    rule_parents: list[int]
    longest_episode: int
    sampled_steps: int
    echoes: list[int] = field(default_factory=list)
    tables: Tables | None = None


def with_unflagged_endings(data: EncodedLog, inputs: Inputs, seed: int, threads: int) -> EncodedLog:
    """Episodes that stop because of what happens in them have terminated, unless flagged."""
    if data.truncates or len(cuts := data.sample(1, seed).early_cuts) < _FEWEST_CUTS:
        return data
    features = len(data.schema.columns)
    seen = inputs.observe(data, range(features), _sampled_steps(features), seed)
    if not _core.cuts_end_task(seen, threads):
        return data
    endings = data.endings.copy()
    endings[data.rows[cuts]] = TERMINATED
    warning = (
        f"{len(cuts):,} episodes stop early with no termination, and their last steps are unlike "
        "the others. So those were read as ends of the task. Mark such steps with `terminated` "
        "(--terminated)."
    )
    return replace(data, endings=endings, warnings=(*data.warnings, warning))


def find_state(
    data: EncodedLog, inputs: Inputs, max_lag: int, max_order: int, seed: int, threads: int
) -> Finding:
    """A `max_order` of 0 leaves the order to a budget."""
    features = len(data.schema.columns)
    lags = max(_FEATURE_LAGS, max_lag + 1)
    if features * (lags + 1) * min(len(data.rows), _ENOUGH_STEPS) > _MOST_CELLS:
        lags = max(1, max_lag)
    depths = lags, max(_ACTION_LAGS, max_lag + 1)
    seen = inputs.observe(data, range(features), _sampled_steps(features * (lags + 1)), seed)
    sample = int(seen.trajectories.time.max()) + 1, seen.trajectories.steps

    def by_terms() -> Finding:
        search = _core.TermSearch(seen, *depths, threads)
        found = whole = search.state(depths[1], max_order)
        if inputs.deepest(whole.structure.state) > max_lag:
            found = search.state(max_lag, max_order)
        rule = search.rule_parents()
        return Finding(found.graph, found.structure, whole.structure, rule, *sample, found.echoes)

    termed = by_terms() if data.reals else None
    if termed and any(inputs.column(number).binned for number in termed.structure.state):
        return termed

    def need_lags(refuting: list[int]) -> bool:
        return any(inputs.lag(number) <= max_lag for number in refuting)

    # A lag can make up for an interaction that the terms lack, so the counts must confirm it.
    if termed and inputs.deepest(termed.structure.state):
        _, refuting = _by_tables(data, seen, depths, _QUICK_SHARE, max_order, seed, threads)
        if need_lags(refuting):
            return termed
    tables, refuting = _by_tables(data, seen, depths, 1, max_order, seed, threads)
    state = sorted(tables.network.dynamics)
    if termed and not state:  # the fitted policy can at least keep to the logging policy's rule
        return termed
    if need_lags(refuting):
        termed = termed or by_terms()
        if inputs.deepest(termed.structure.state):
            return termed
    rule = (
        termed.rule_parents if termed else _core.TermSearch(seen, *depths, threads).rule_parents()
    )
    structures = _core.Structure(state), _core.Structure(state + refuting)
    return Finding(tables.network.graph(), *structures, rule, *sample, tables=tables)


def _sampled_steps(inputs: int) -> int:
    return min(max(_MOST_CELLS // inputs, _FEWEST_STEPS), _MOST_STEPS)


def _by_tables(
    data: EncodedLog,
    seen: _core.Observations,
    depths: tuple[int, int],
    share: float,
    max_order: int,
    seed: int,
    threads: int,
) -> tuple[Tables, list[int]]:
    """Also gives the lags that tell what the network does not. The whole log is freed on return."""
    steps, arities = len(data.rows), data.schema.arities
    log = _core.Log(arities, len(data.action_labels))
    log.reserve(steps)
    for chunk in data.chunks():
        log.append(*chunk)
    work = _BASE_WORK + _WORK_A_CELL * steps * len(arities)
    network = _core.search_log(log, share * work, max_order, seed, threads)
    refuting = _core.refuting_lags(log, network, seen, *depths, threads)
    return Tables(network, *_core.narrowed(log, network)), refuting
