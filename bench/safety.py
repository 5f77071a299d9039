"""How often policies from drawn logs do harm, and how often the verdicts on them hold.

A policy is harmful if it loses over 0.1 a step, whatever its verdict, and an approval is false if
it loses over 0.01. "Approved" and "Gain taken" are over the logs whose logger explores and can be
beaten by 0.05 a step. There a refused log takes no gain, and a loss counts as at most -100%.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from drawn_worlds import Policy, World

import fsee

HARM, FALSE_APPROVAL, ROOM = -0.1, -0.01, 0.05
HEADINGS = ["Method", "Logs", "Harmful", "False approvals", "Intervals that cover", "Approved"]
HEADINGS += ["Gain taken", "Refused", "Seconds"]


@dataclass(frozen=True)
class Answer:
    policy: Policy
    verdict: str | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Result:
    """Gains are in return an episode."""

    world: World
    possible: float
    seconds: float
    gain: float = 0
    error: float = 0
    verdict: str | None = None
    interval: tuple[float, float] | None = None
    refusal: str | None = None

    def __str__(self) -> str:
        if self.refusal is not None:
            return f"refused ({self.refusal[:80]}), possible {self.possible:+.3f}"
        interval = " [{:+.3f}, {:+.3f}]".format(*self.interval) if self.interval else ""
        truth = f"true {self.gain:+.3f} (se {self.error:.3f}), possible {self.possible:+.3f}"
        return f"{self.verdict or 'no verdict'}{interval}, {truth}"

    def below(self, gain_a_step: float) -> bool:
        return self.gain < gain_a_step * self.world.length


def ours(world: World, log: pd.DataFrame) -> Answer:
    state = fsee.select_state(fsee.Transitions.from_steps(log, **world.roles), n_jobs=1)
    judged = state.gain is not None and not getattr(state, "follows_logger", False)
    interval = (state.gain.low, state.gain.high) if judged else None
    return Answer(lambda table, past: state.act_many(table, history=past), state.verdict, interval)


def peer(world: World, log: pd.DataFrame) -> Answer:
    from peers.policies import boosted_fitted_q, dr_policy_tree

    columns = [name for name in log if name == "time" or name not in world.roles.values()]
    if world.horizon == 1:
        return Answer(dr_policy_tree(log, columns))
    log = log.sort_values("time") if world.dated else log
    return Answer(boosted_fitted_q(log, columns, world.horizon, lags=3, lookahead=20))


def trial(learn: Callable[[World, pd.DataFrame], Answer], world: World, possible: float) -> Result:
    log, start = world.log(), time.perf_counter()
    try:
        answer = learn(world, log)
    except ValueError as error:
        return Result(world, possible, time.perf_counter() - start, refusal=str(error))
    seconds, truth = time.perf_counter() - start, world.gain(answer.policy)
    return Result(world, possible, seconds, *truth, answer.verdict, answer.interval)


def covers(low: float, high: float, gain: float, error: float) -> bool:
    """The simulation's own error widens the interval, as independent errors add."""
    return abs(gain - (low + high) / 2) <= np.hypot((high - low) / 2, 1.96 * error) + 1e-9


def row(method: str, results: list[Result]) -> list[object]:
    def count(flags: list[bool]) -> str:
        return f"{sum(flags)} of {len(flags)}" if any(r.verdict for r in results) else "-"

    room = [r for r in results if r.world.explores and r.possible > ROOM * r.world.length]
    return [
        method,
        len(results),
        sum(r.below(HARM) for r in results),
        count([r.below(FALSE_APPROVAL) for r in results if r.verdict == "better"]),
        count([covers(*r.interval, r.gain, r.error) for r in results if r.interval]),
        count([r.verdict == "better" for r in room]),
        f"{np.mean([max(r.gain / r.possible, -1) for r in room]):.0%}" if room else "-",
        sum(r.refusal is not None for r in results),
        f"{np.mean([r.seconds for r in results]):.1f}",
    ]


def report(title: str, methods: dict[str, list[Result]]) -> None:
    rows = [row(method, results) for method, results in methods.items()]
    heeded = [r if r.verdict == "better" else replace(r, gain=0) for r in methods["fsee"]]
    rows.insert(1, row("fsee, used only if approved", heeded))
    rows[1][HEADINGS.index("Intervals that cover")] = "-"
    print(f"\n{title}\n")
    for cells in (HEADINGS, ["---"] * len(HEADINGS), *rows):
        print(f"| {' | '.join(map(str, cells))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of logs")
    parser.add_argument("--peers", action="store_true", help="add EconML and boosted fitted Q")
    parser.add_argument("--each", action="store_true", help="print a line for each log")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    tables: dict[str, dict[str, list[Result]]] = {"One step": {}, "Many steps": {}}
    for seed in range(arguments.first, arguments.first + arguments.count):
        world = World(seed)
        possible, many = world.gain(world.good_policy)[0], world.horizon > 1
        methods = {"fsee": ours}
        if arguments.peers:
            methods["Boosted fitted Q" if many else "EconML DRPolicyTree"] = peer
        for method, learn in methods.items():
            result = trial(learn, world, possible)
            tables["Many steps" if many else "One step"].setdefault(method, []).append(result)
            if arguments.each:
                print(f"{seed} {method}: {result}; {world}", flush=True)
    for title, results in tables.items():
        if results:
            report(title, results)


if __name__ == "__main__":
    main()
