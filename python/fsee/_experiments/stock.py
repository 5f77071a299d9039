"""Guo and Brunskill's comparison on Stock Trading, where every feature is necessary."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fsee._experiments.comparison import Rewards, compare
from fsee._experiments.outcome import Outcome
from fsee._mdp.mdp import FactoredMDP
from fsee._train import Learner, train
from fsee.agents import FSEE, FactoredRMax, LSERMax, MetRMax, QLearning, RandomAgent
from fsee.envs._domains import StockTradingEnv

_M = 7  # R-max's known-count threshold m, as published for Met-RMax; used by all R-max agents
_STEPS_PER_K = 250


def _trial(make: Callable[..., Learner], steps: int, agent_seed: int, env_seed: int) -> Rewards:
    env = StockTradingEnv()
    agent = make(env.observation_space, env.action_space, seed=agent_seed)
    return train(agent, env, steps, env_seed, factored_rewards=True).rewards


def _given_structure(mdp: FactoredMDP) -> Callable[..., Learner]:
    written = mdp._record()
    parents = {
        name: [parent for scope, _, _ in rules for parent in scope]
        for name, rules in zip(mdp.feature_names, written["dynamics"], strict=True)
    }
    reward_parents = [scope for scope, _, _ in written["rewards"]]
    return partial(FactoredRMax, parents=parents, reward_parents=reward_parents, m=_M)


def run(seed: int, runs: int = 20, steps: int = 4000, **where: Any) -> Outcome:
    mdp = StockTradingEnv().mdp
    agents: dict[str, Callable[..., Learner]] = {
        "FS-EE": partial(FSEE, exploration="passive", m=_M, steps_per_k=_STEPS_PER_K),
        "Met-RMax": partial(MetRMax, k=2, m=_M),
        "LSE-style R-max": partial(LSERMax, m=_M, steps_per_k=_STEPS_PER_K),
        "Factored R-max, given the structure": _given_structure(mdp),
        "Q-learning": QLearning,
        "Random": RandomAgent,
    }
    trials = {name: partial(_trial, make) for name, make in agents.items()}
    return compare("Stock Trading", "Reward", mdp, trials, runs, steps, seed, **where)
