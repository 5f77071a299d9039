"""AutoFSEE against random and no-op policies on three planning competition problems.

Needs the extra `rddl`. A score is the mean return of the last 50 of 150 episodes, each of 40 steps,
with the agent still exploring. A win or a loss is a gap of more than two standard errors.
"""

import numpy as np

import fsee
from fsee.agents import AutoFSEE, RandomAgent
from fsee.envs import make_rddl

DOMAINS = ("SysAdmin_MDP_ippc2011", "GameOfLife_MDP_ippc2011", "Elevators_MDP_ippc2011")
STEPS, SCORED_STEPS, SCORED_EPISODES, SEEDS = 6000, 2000, 50, 3


class NoOp(RandomAgent):
    def act(self, observation, explore=True):
        return 0


def late_returns(make, env, steps):
    """A row for each seed."""
    agents = (make(env.observation_space, env.action_space, seed=seed) for seed in range(SEEDS))
    runs = (fsee.train(agent, env, steps, seed) for seed, agent in enumerate(agents))
    return np.array([run.episode_returns[-SCORED_EPISODES:] for run in runs])


def summary(returns):
    return f"{returns.mean():.1f} (seeds: {', '.join(f'{m:.1f}' for m in returns.mean(axis=1))})"


def verdict(ours, theirs):
    gap = ours.mean() - theirs.mean()
    error = np.sqrt((ours.mean(axis=1).var(ddof=1) + theirs.mean(axis=1).var(ddof=1)) / SEEDS)
    return "tie" if abs(gap) <= 2 * error else "win" if gap > 0 else "loss"


def main():
    for domain in DOMAINS:
        env = make_rddl(domain, 1)
        ours = late_returns(AutoFSEE, env, STEPS)
        print(f"{domain}\n  AutoFSEE {summary(ours)}")
        for name, make in (("Random", RandomAgent), ("No-op", NoOp)):
            theirs = late_returns(make, env, SCORED_STEPS)  # they do not learn
            print(f"  {name} {summary(theirs)}: a {verdict(ours, theirs)} for AutoFSEE")


if __name__ == "__main__":
    main()
