"""The verdict beside the exact value, on logs of clinicians in ICU-Sepsis (pip install icu-sepsis).

The simulator is by Choudhary, Gupta and Thomas. It is a table of 716 states and 25 actions, so a
policy's chance of survival can be solved for. A log may show a state in one of three ways.
"""

import argparse
import time

import gymnasium as gym
import icu_sepsis  # noqa: F401
import numpy as np
import pandas as pd

import fsee

ENV = gym.make("Sepsis/ICU-Sepsis-v2").unwrapped
MOVES, START = ENV.dynamics["tx_mat"], ENV.dynamics["d_0"]
PAYS = (MOVES * ENV.dynamics["r_mat"]).sum(axis=2)
ENDED = np.arange(len(START)) >= len(START) - 3
VIEWS = {
    "category": pd.DataFrame({"state": [f"s{state}" for state in range(len(START))]}),
    "number": pd.DataFrame({"state": range(len(START))}),
    "47 measurements": pd.DataFrame(ENV.state_cluster_centers).add_prefix("m"),
}


def survival(policy):
    """`policy` has the chance of each action in each state."""
    moves = np.einsum("sa,san->sn", policy, MOVES) * ~ENDED
    return START @ np.linalg.solve(np.eye(len(START)) - moves, (policy * PAYS).sum(axis=1))


def best_survival():
    values = np.zeros(len(START))
    for _ in range(1000):
        values = (PAYS + MOVES @ values).max(axis=1) * ~ENDED
    return START @ values


def draw(chances, rng):
    sums = chances.cumsum(axis=1)
    return (sums > rng.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1)


def clinicians(episodes, rng):
    patients, states, steps = np.arange(episodes), draw(np.tile(START, (episodes, 1)), rng), []
    while len(patients):
        actions = draw(ENV.expert_policy[states], rng)
        following = draw(MOVES[states, actions], rng)
        rewards, done = ENV.dynamics["r_mat"][states, actions, following], ENDED[following]
        columns = {"patient": patients, "action": actions, "reward": rewards, "done": done}
        steps.append(pd.DataFrame(columns, index=states))
        patients, states = patients[~done], following[~done]
    return pd.concat(steps)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=5000)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    logged = survival(ENV.expert_policy)
    print(f"Clinicians {logged:.3f}, optimum {best_survival():.3f}")
    for name, view in VIEWS.items():
        for seed in range(arguments.seeds):
            steps = clinicians(arguments.episodes, np.random.default_rng(seed))
            table = pd.concat([view.loc[steps.index], steps], axis=1).reset_index(drop=True)
            start = time.perf_counter()
            roles = {"action": "action", "reward": "reward", "terminated": "done"}
            log = fsee.Transitions.from_steps(table, episode="patient", **roles)
            state = fsee.select_state(log, n_jobs=1)
            seconds = time.perf_counter() - start
            policy, seen = ENV.expert_policy.copy(), np.unique(steps.index)
            policy[seen] = np.eye(policy.shape[1])[state.act_many(view.loc[seen])]
            value, gain = survival(policy), state.gain
            interval = f"{gain.estimate:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})" if gain else ""
            print(
                f"{name}, seed {seed}: survival {value:.3f}, true gain {value - logged:+.3f}; "
                f"{state.verdict} {interval}; {len(state.selected_features)} kept, {seconds:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
