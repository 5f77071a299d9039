"""The search of a discrete log by tables of counts."""

from dataclasses import dataclass

from fsee import _core
from fsee._encode.steps import Steps
from fsee._logs.encoded import NEXT_UNKNOWN, EncodedLog

_BASE_WORK, _WORK_A_CELL = 4e9, 20
"""The processor cycles, roughly, that it may spend on sweeps."""
_WELL_EXPLAINED = 0.9


@dataclass(frozen=True)
class Tables:
    """The search's network, and the same with its log on the necessary features alone."""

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
    """Also gives the lags that tell what the network does not. The whole log is freed on return."""
    steps, arities = len(data.rows), data.schema.arities
    log = _core.Log(arities, len(data.action_labels))
    log.reserve(steps)
    for chunk in data.chunks():
        log.append(*chunk)
    work = _BASE_WORK + _WORK_A_CELL * steps * len(arities)
    network = _core.search_log(log, share * work, max_order, seed, threads)
    refuting = _core.refuting_lags(log, network, seen, *depths, threads)
    narrow_log, narrow = _core.narrowed(log, network)
    if seen.trajectories.horizon > 1 and network.termination.explained < _WELL_EXPLAINED:
        narrow_log = _cut_at_the_horizon(
            data, narrow_log, [arities[f] for f in sorted(network.dynamics)]
        )
    return Tables(network, narrow_log, narrow), refuting


def _cut_at_the_horizon(data: EncodedLog, log: _core.Log, arities: list[int]) -> _core.Log:
    """A time limit that is flagged as termination would pass for a risk at every step."""
    steps, every = Steps(*log.arrays()), data.sample(len(data.rows), 0)
    is_last = every.time[: every.steps] == every.horizon - 1
    steps.terminated[every.source[: every.steps][is_last]] = NEXT_UNKNOWN
    cut = _core.Log(arities or [1], len(data.action_labels))
    cut.append(*steps)
    return cut
