"""Trains every agent in every environment from every seed, as independent jobs."""

import importlib
import itertools
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec

from fsee._atomic import FilePath
from fsee._jobs import run_jobs
from fsee._settings import whole
from fsee._train import History, Learner, train

MakeAgent = Callable[..., Learner]
MakeEnv = Callable[[], gym.Env[Any, Any]]


def run_experiment(
    agents: Mapping[str, MakeAgent],
    envs: Mapping[str, str | MakeEnv],
    seeds: Iterable[int],
    steps: int,
    *,
    factored_rewards: bool = False,
    n_jobs: int | None = -1,
    cluster: str | None = None,
    cache: FilePath | None = None,
    verbose: bool = False,
) -> dict[tuple[str, str, int], History]:
    """Trains each agent in each environment from each seed; returns runs by (agent, env, seed).

    An agent is made by `make(observation_space, action_space, seed=seed)`, and an environment from
    its Gymnasium id, such as `module:Env-v0`, or by `make()`. Runs go to `n_jobs` local processes,
    or to the Dask scheduler at `cluster`. The folder `cache` keeps each finished run, which a later
    call then skips.
    """
    for name, given in (("agents", agents), ("envs", envs)):
        if not isinstance(given, Mapping):
            raise TypeError(f"{name} must be a dict by name, not {type(given).__name__}.")
    for name, make in agents.items():
        if not callable(make):
            raise TypeError(f"The agent {name!r} must be a class or a function that makes one.")
    makers = {name: _env_maker(name, env) for name, env in envs.items()}
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds must list the seeds, as range(10) does, not be {seeds!r}.")
    numbers = [whole("each seed", seed, 0, 2**63 - 1) for seed in seeds]
    steps = whole("steps", steps)
    jobs = {
        (agent, env, seed): partial(_run, agents[agent], makers[env], seed, steps, factored_rewards)
        for agent, env, seed in itertools.product(agents, makers, numbers)
    }
    histories = run_jobs(
        list(jobs.values()), n_jobs=n_jobs, cluster=cluster, cache=cache, verbose=verbose
    )
    return dict(zip(jobs, histories, strict=True))


def _env_maker(name: str, env: str | MakeEnv) -> MakeEnv:
    if callable(env):
        return env
    if not isinstance(env, str):
        raise TypeError(f"The environment {name!r} must be an id or a function that makes one.")
    module, _, env_id = env.rpartition(":")
    try:
        if module:
            importlib.import_module(module)
        return partial(_make, module, gym.spec(env_id))  # workers may not have the id registered
    except (gym.error.Error, ImportError) as error:
        raise ValueError(f"Cannot make {env!r}: {error}") from None


def _make(module: str, spec: EnvSpec) -> gym.Env[Any, Any]:
    if module:  # a worker must import the module too, to run its Gymnasium registrations
        importlib.import_module(module)
    return gym.make(spec)


def _run(
    make_agent: MakeAgent, make_env: MakeEnv, seed: int, steps: int, factored_rewards: bool
) -> History:
    with closing(make_env()) as env:
        agent = make_agent(env.observation_space, env.action_space, seed=seed)
        return train(agent, env, steps, seed, factored_rewards=factored_rewards)
