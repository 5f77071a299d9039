"""What AutoFSEE costs in time and memory. Times are CPU times, and include the environment's."""

import resource
import time

import gymnasium as gym

import fsee
from fsee.envs import AddDistractors


def stock(distractors):
    return AddDistractors(gym.make("fsee/StockTrading-v0"), distractors)


def agent_for(env):
    return fsee.AutoFSEE(env.observation_space, env.action_space, seed=0)


def timed(agent, env, steps, seed=0):
    start = time.process_time()
    history = fsee.train(agent, env, steps, seed)
    return history, time.process_time() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB


def speed_and_memory():
    for distractors in (60, 300):
        env = stock(distractors)
        _, seconds = timed(agent_for(env), env, 10_000)
        print(
            f"Stock Trading, {distractors} distractors, 10,000 steps: "
            f"{10_000 / seconds:,.0f} steps a second, peak {peak_megabytes():.0f} MB"
        )


def large_ring():
    env = gym.make("fsee/SysAdmin-v0", machines=30)
    agent = agent_for(env)
    history, seconds = timed(agent, env, 10_000)
    print(
        f"SysAdmin, 30 machines: {history.rewards[-2000:].mean():.2f} a step over the last 2,000 "
        f"of 10,000, {len(agent.selected_features)} kept, {agent.planner} planner, "
        f"{10_000 / seconds:,.0f} steps a second"
    )


def long_run():
    env = stock(60)
    agent = agent_for(env)
    costs = [timed(agent, env, 20_000, tenth)[1] / 20_000 for tenth in range(10)]
    print(
        "Stock Trading, 60 distractors, microseconds a step in each tenth of 200,000:",
        *(f"{1e6 * cost:.0f}" for cost in costs),
        f"(peak {peak_megabytes():.0f} MB)",
    )


if __name__ == "__main__":
    speed_and_memory()  # first, since a process's peak never falls
    large_ring()
    long_run()
