"""What pickle saves attribute by attribute: environments, and users' subclasses.

`PYTHONPATH=tests python -m saved.subclasses FOLDER` pickles those that FOLDER lacks.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np

import fsee
from fsee.envs import AddDistractors, KeepFeatures
from saved.make import GROUPS, PEOPLE, ROWS, XOR, behaviour, machine


class OwnSelector(fsee.MarkovBoundarySelector):
    pass


class OwnClassifier(fsee.TsetlinClassifier):
    pass


class OwnLog(fsee.Transitions):
    pass


class OwnMDP(fsee.FactoredMDP):
    def __init__(self):
        super().__init__({"lit": 2}, ["wait", "flip"])
        self.set_dynamics("lit", ["lit"], np.eye(2), "wait")
        self.set_dynamics("lit", ["lit"], np.eye(2)[::-1], "flip").add_reward(["lit"], [0, 1])


def running_env():
    env = KeepFeatures(AddDistractors(machine().to_env(), 3), ["worn", "distractor[1]"])
    env.reset(seed=1)
    env.step(0)
    return env


EXAMPLES = {
    "KeepFeatures": running_env,
    "OwnClassifier": lambda: OwnClassifier(10, n_epochs=5, random_state=0).fit(PEOPLE, GROUPS),
    "OwnLog": lambda: OwnLog(ROWS[:-1], ROWS[:-1, 3], XOR[:-1], ROWS[1:]),
    "OwnMDP": OwnMDP,
    "OwnSelector": lambda: OwnSelector().fit(ROWS, XOR),
}


def write(folder):
    for name, make in EXAMPLES.items():
        if not (path := folder / f"{name}.pickle").exists():
            path.write_bytes(pickle.dumps(obj := make()))
            path.with_suffix(".json").write_text(json.dumps(behaviour(obj)) + "\n")


if __name__ == "__main__":
    from saved import subclasses  # a pickle must not name __main__

    subclasses.write(Path(sys.argv[1]))
