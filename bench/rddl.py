"""AutoFSEE beside random and no-op policies on the MDP domains of IPPC 2011 and 2014.

Needs the extra `rddl`. A domain that both competitions used is run once. A win or a loss is a gap
of more than two standard errors to the better of the two policies.
"""

import argparse
import time

import gymnasium as gym
import numpy as np

import fsee
from fsee.envs import AddDistractors, make_rddl

# Each domain's larger instance.
DOMAINS = {
    "CooperativeRecon_MDP_ippc2011": 4,
    "CrossingTraffic_MDP_ippc2011": 4,
    "Elevators_MDP_ippc2011": 4,
    "GameOfLife_MDP_ippc2011": 4,
    "Navigation_MDP_ippc2011": 4,
    "SkillTeaching_MDP_ippc2011": 4,
    "SysAdmin_MDP_ippc2011": 5,
    "Traffic_CTM_MDP_ippc2011": 4,
    "AcademicAdvising_MDP_ippc2014": 3,
    "Tamarisk_MDP_ippc2014": 4,
    "TriangleTireworld_MDP_ippc2014": 4,
    "Wildfire_MDP_ippc2014": 4,
}
DISTRACTORS = 20


class Timed(gym.Wrapper):
    seconds = 0.0

    def step(self, action):
        start = time.process_time()
        result = self.env.step(action)
        self.seconds += time.process_time() - start
        return result


def returns_of(policy, env, episodes):
    returns = np.zeros(episodes)
    for episode in range(episodes):
        (observation, info), over = env.reset(seed=1000 + episode), False
        while not over:
            observation, reward, ended, cut, info = env.step(
                policy(observation, info["action_mask"])
            )
            returns[episode] += reward
            over = ended or cut
    return returns


def row(domain, instance, steps, episodes, seed):
    env = Timed(AddDistractors(make_rddl(domain, instance), DISTRACTORS))
    agent = fsee.AutoFSEE(env.observation_space, env.action_space, seed=seed)
    start = time.process_time()
    fsee.train(agent, env, steps, seed)
    rate = steps / (time.process_time() - start - env.seconds)
    env.action_space.seed(seed)
    ours, random, idle = (
        returns_of(policy, env, episodes)
        for policy in (
            lambda observation, mask: agent.act(observation, explore=False, mask=mask),
            lambda _, mask: env.action_space.sample(mask),
            lambda *_: 0,
        )
    )
    gaps = ours - max(random, idle, key=np.mean)
    error = gaps.std(ddof=1) / np.sqrt(episodes)
    verdict = "tie" if abs(gaps.mean()) <= 2 * error else "win" if gaps.mean() > 0 else "loss"
    kept = sum(name.startswith("distractor") for name in agent.selected_features)
    return (
        f"| {domain.partition('_')[0]} {instance} "
        f"| {ours.mean():.1f} ± {ours.std(ddof=1) / np.sqrt(episodes):.1f} "
        f"| {random.mean():.1f} | {idle.mean():.1f} | {verdict} | {agent.planner} "
        f"| {kept} | {rate:,.0f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="*", default=[""], help="how their names begin")
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--episodes", type=int, default=30, help="to score each policy")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(
        "| Instance | AutoFSEE | Random | No-op | Result | Planner "
        "| Distractors kept | Steps a second |"
    )
    print("|---" * 8 + "|")
    for domain, larger in DOMAINS.items():
        for instance in (1, larger) if domain.startswith(tuple(given.domains)) else ():
            print(row(domain, instance, given.steps, given.episodes, given.seed), flush=True)


if __name__ == "__main__":
    main()
