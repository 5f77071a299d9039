"""Runs several agents many times on one problem, beside its exact optimum."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fsee._jobs import run_jobs
from fsee._planning.mdp import FactoredMDP
from fsee._planning.solution import solve
from fsee._report.confidence import mean_and_margin
from fsee._settings import whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rewards = NDArray[np.float64]
Trial = Callable[[int, int, int], Rewards]  # (steps, agent seed, environment seed)


@dataclass(frozen=True)
class Experiment:
    title: str
    reward_label: str
    mdp: FactoredMDP
    trials: Mapping[str, Trial]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each agent's rewards, with one row for each run."""

    title: str
    reward_label: str
    rewards: Mapping[str, Rewards]
    best_gain: float
    best_total: float

    def summary(self) -> dict[str, Any]:
        """For each agent: the mean total, its 95% margin, and the mean of the last quarter."""
        agents = {}
        for name, runs in self.rewards.items():
            total, margin = mean_and_margin(runs.sum(axis=1))
            late = runs[:, runs.shape[1] * 3 // 4 :].mean()
            agents[name] = {
                "total_reward": float(total),
                "margin": float(margin),
                "late_reward": float(late),
            }
        count, steps = runs.shape
        best = {"best_gain": self.best_gain, "best_total": self.best_total}
        return {"runs": count, "steps": steps, "agents": agents, **best}

    def table(self) -> list[tuple[str, ...]]:
        summary = self.summary()
        rows: list[tuple[str, ...]] = [
            ("", f"Total over {summary['steps']:,} steps", "A step, in the last quarter")
        ]
        for agent, own in summary["agents"].items():
            total = f"{own['total_reward']:,.1f} +/- {own['margin']:,.1f}"
            rows.append((agent, total, f"{own['late_reward']:.4f}"))
        return [*rows, ("Exact optimum", f"{self.best_total:,.1f}", f"{self.best_gain:.4f}")]

    def plot(self) -> "Figure":
        from fsee._report.curves import plot_comparison

        return plot_comparison(
            self.title, self.rewards, self.reward_label, self.best_gain, self.best_total
        )


def compare(
    experiment: Experiment,
    runs: int,
    steps: int,
    seed: int,
    n_jobs: int,
    cluster: str | None,
    cache: Path | None,
) -> Comparison:
    """Every agent meets the same seeds, so the result does not depend on where it runs."""
    whole("runs", runs, low=2)
    whole("steps", steps)
    mdp = experiment.mdp
    best_gain, best_total = solve(mdp).gain, solve(mdp, horizon=steps).value(mdp.start)
    assert best_gain is not None
    seeds = [child.generate_state(2).tolist() for child in np.random.SeedSequence(seed).spawn(runs)]
    jobs = [partial(trial, steps, *pair) for trial in experiment.trials.values() for pair in seeds]
    finished = run_jobs(jobs, n_jobs=n_jobs, cluster=cluster, cache=cache, verbose=True)
    rewards = np.reshape(finished, (-1, runs, steps))
    return Comparison(
        f"{experiment.title}: mean of {runs} runs, with 95% confidence bands",
        experiment.reward_label,
        dict(zip(experiment.trials, rewards, strict=True)),
        best_gain,
        best_total,
    )
