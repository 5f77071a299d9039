import copy
import datetime
import inspect
import io
import pickle
import pickletools
import subprocess
import sys
from decimal import Decimal
from functools import partial

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium import spaces

import fsee
from fsee import agents
from fsee.envs import AddDistractors
from saved.make import EXAMPLES, GROUPS, PEOPLE, ROWS, XOR, behaviour, machine

AGENTS = [name for name in agents.__all__ if name != "Agent"]


def saved(obj):
    fsee.save(obj, file := io.BytesIO())
    return file.getvalue()


def reloaded(obj):
    return fsee.load(io.BytesIO(saved(obj)))


def assert_goes_on_alike(agent, make_env, spells):
    """One twin is reloaded before each spell. Equal files mean equal actions, plans and draws."""
    twin = agent
    for seed, steps in enumerate(spells):
        twin = reloaded(twin)
        for each in (agent, twin):
            fsee.train(each, make_env(), steps, seed)
            each.act(make_env().reset(seed=seed)[0], explore=False)
        assert saved(twin) == saved(agent)
        assert twin.explain() == agent.explain()


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_goes_on_exactly(name):
    agent = EXAMPLES[name](steps=1)
    assert_goes_on_alike(agent, machine().to_env, [2, 30, 61, 97, 120])
    assert set(agent._settings()) == set(list(inspect.signature(type(agent)).parameters)[2:])


def lake():
    return AddDistractors(gym.make("FrozenLake-v1"), 2, 0)


@pytest.mark.parametrize(
    ("kind", "make_env"),
    [
        (agents.AutoFSEE, lake),
        (agents.AutoFSEE, partial(gym.make, "fsee/StockTrading-v0")),
        (partial(agents.FSEE, exploration="passive", m=5, steps_per_k=150), lake),
    ],
)
def test_agents_go_on_exactly_on_harder_tasks(kind, make_env):
    env = make_env()
    assert_goes_on_alike(kind(env.observation_space, env.action_space), make_env, [133, 171, 90])


def test_the_fitted_planner_goes_on_exactly():
    def make_env():
        return AddDistractors(gym.make("fsee/Toggle-v0"), 24, 0)

    agent = agents.AutoFSEE(make_env().observation_space, make_env().action_space, select=False)
    assert_goes_on_alike(agent, make_env, [45, 31])
    assert agent.planner == "fitted"


def test_nested_spaces_survive():
    inner = spaces.Tuple([spaces.Discrete(5, start=-2), spaces.MultiBinary((2, 2))])
    observations = spaces.Dict({7: inner, 8: spaces.Discrete(2)}, seed=0)
    agent = agents.QLearning(observations, spaces.MultiDiscrete([2, 3]))
    twin, state = reloaded(agent), observations.sample()
    assert twin.selected_features == agent.selected_features
    assert twin.act(state).tolist() == agent.act(state).tolist()


@pytest.mark.parametrize("name", EXAMPLES)
def test_pickle_and_deepcopy_use_the_format(name):
    obj = EXAMPLES[name]()
    pickled = pickle.dumps(obj)
    words = {word for _, word, _ in pickletools.genops(pickled) if isinstance(word, str)}
    assert words == {"fsee", "load", "_io", "BytesIO"}
    twins = pickle.loads(pickled), copy.deepcopy(obj)
    assert [saved(twin) for twin in twins] == [saved(obj)] * 2
    assert [behaviour(twin) for twin in twins] == [behaviour(obj)] * 2


def test_meteorologists_keep_their_disputes():
    learner, twin = (fsee.Meteorologists([2] * 4, 2, m=5) for _ in range(2))
    for row, outcome in zip(ROWS[:120], XOR, strict=False):
        twin = reloaded(twin)
        learner.update(row, outcome)
        twin.update(row, outcome)
        assert twin.candidates == learner.candidates
    assert twin.candidates == [(0, 2)]


@pytest.mark.parametrize("prune", [True, False])
def test_a_classifier_trains_on_exactly(prune):
    frame = pd.DataFrame(PEOPLE, columns=["age", "job", "even"])
    frame["born"] = pd.date_range("2001-01-01", periods=len(frame))
    model = fsee.TsetlinClassifier(10, prune=prune, random_state=np.random.RandomState(0))
    twin = reloaded(model)
    for _ in range(3):
        twin = reloaded(twin.partial_fit(frame, GROUPS))
        assert twin.rules_ == model.partial_fit(frame, GROUPS).rules_
    assert saved(twin) == saved(model)
    assert vars(twin).keys() == vars(model).keys()


def test_plain_values_keep_their_types():
    moment = datetime.datetime(2020, 1, 2, 3, tzinfo=datetime.UTC)
    plain = [None, True, 2**100, -0.0, float("nan"), -float("inf"), "\ud800<é>", b"\0", (1, [2])]
    plain += [moment, moment.date(), moment.time(), datetime.timedelta(1, 2, 3), Decimal("1.10")]
    plain += [{(1, 2): {"tuple": []}, None: 1}, np.float32(0.1), np.float64(1), np.True_]
    plain += [np.datetime64("2020-01-02"), np.array(["2020", "NaT"], "M8[s]"), np.array(["a", ""])]
    plain += [np.array([["a", 1], [None, moment]], object), np.eye(2, 3).T, np.empty((0, 2))]
    assert repr(reloaded(plain)) == repr(plain)


class Mine(agents.QLearning):
    pass


@pytest.mark.parametrize(
    "obj", [len, {1}, np.zeros(1, "i4,i4"), Mine(spaces.Discrete(2), spaces.Discrete(2))]
)
def test_other_objects_are_refused(obj, tmp_path):
    with pytest.raises(TypeError, match="cannot save"):
        fsee.save(obj, tmp_path / "file")
    assert not list(tmp_path.iterdir())


def test_loading_an_agent_leaves_sklearn_alone(tmp_path):
    fsee.save(EXAMPLES["AutoFSEE"](), tmp_path / "agent")
    code = "import fsee, sys; fsee.load(sys.argv[1]); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, tmp_path / "agent"], check=True)
