"""Learns a dynamic Bayesian network from a discrete log, by tests on contingency tables."""

from dataclasses import dataclass

from fsee import _core
from fsee._logs.encoded import EncodedLog

_BASE_WORK, _WORK_A_CELL = 4e9, 20
"""Rough CPU cycles for exhaustive subset searches: a base, plus some per cell of the log."""
_WELL_EXPLAINED = 0.9


@dataclass(frozen=True)
class Tables:
    """The network that was found, and the log and network narrowed to the necessary features."""

    network: _core.Network
    narrow_log: _core.Log
    narrow: _core.Network


def search_tables(
    data: EncodedLog,
    seen: _core.Observations,
    depths: tuple[int, int],
    share: float,
    max_order: int,
    seed: int,
    threads: int,
) -> tuple[Tables, list[int]]:
    """The network, and lagged inputs that predict its outcomes beyond their parents."""
    steps, arities = len(data.rows), data.schema.arities
    log = _core.Log(arities, len(data.action_labels))
    log.reserve(steps)
    for chunk in data.chunks():
        log.append(*chunk)
    work = _BASE_WORK + _WORK_A_CELL * steps * len(arities)
    network = _core.search_log(log, share * work, max_order, seed, threads)
    refuting = _core.refuting_lags(log, network, seen, *depths, threads)
    cuts = []
    if seen.trajectories.horizon > 1 and network.termination.explained < _WELL_EXPLAINED:
        # A time limit that is flagged as termination would pass for a risk at every step.
        every = data.sample(steps, seed=0)
        cuts = every.source[:steps][every.time[:steps] == every.horizon - 1].tolist()
    return Tables(network, *_core.narrowed(log, network, cuts)), refuting
