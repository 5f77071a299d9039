"""Repeats each kind of long call, and prints how the heap in use grows. Needs glibc 2.33."""

import contextlib
import ctypes
import gc
import pickle

import gymnasium as gym
import numpy as np

import fsee

ROUNDS = 20


class Heap(ctypes.Structure):
    _fields_ = [("fields", ctypes.c_size_t * 10)]


def bytes_in_use():
    gc.collect()
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = Heap
    fields = mallinfo2().fields
    return fields[4] + fields[7]  # mapped blocks, and those in arenas


X = np.random.default_rng(0).integers(0, 2, (500, 12))
y = X[:, 0] & X[:, 1] | X[:, 2] & np.roll(X[:, 3], 1)


def run(kind):
    env = gym.make("fsee/Toggle-v0")
    agent = kind(env.observation_space, env.action_space)
    fsee.train(agent, env, 200)
    pickle.loads(pickle.dumps(agent))


def refused():
    with contextlib.suppress(MemoryError):
        fsee.Meteorologists([65_535] * 3, 65_535)


JOBS = {
    "AutoFSEE": lambda: run(fsee.AutoFSEE),
    "FSEE": lambda: run(fsee.FSEE),
    "selector": lambda: fsee.MarkovBoundarySelector(n_jobs=2).fit(X, y).explain(),
    "Tsetlin": lambda: pickle.dumps(fsee.TsetlinClassifier(n_epochs=2, n_jobs=2).fit(X, y)),
    "superset_test": lambda: fsee.superset_test(X, y, 2, n_jobs=2),
    "a refusal": refused,
}

if __name__ == "__main__":
    for name, job in JOBS.items():
        sizes = []
        for _ in range(3):  # the first rounds fill caches
            for _ in range(ROUNDS):
                job()
            sizes.append(bytes_in_use())
        print(f"{name:>14}: {(sizes[2] - sizes[1]) / ROUNDS:,.0f} bytes a round")
