"""What every agent in `fsee.agents` promises."""

import math
import pickle
from functools import partial

import numpy as np
import pytest
from gymnasium import spaces

import fsee
from fsee import agents
from reference.stress import together
from reference.tasks import Corridor

SETTINGS = {
    agents.FSEE: {"m": 5, "horizon": 50, "steps_per_k": 50},
    agents.LSERMax: {"m": 5, "steps_per_k": 50},
    agents.FactoredRMax: {
        "parents": {"place": ["place"], "noise": []},
        "reward_parents": [["place"]],
    },
}
KINDS = [getattr(agents, name) for name in agents.__all__ if name != "Agent"]
MAKERS = {kind.__name__: partial(kind, **SETTINGS.get(kind, {})) for kind in KINDS}
MAKERS["passive FSEE"] = partial(MAKERS["FSEE"], exploration="passive")

STATE = {"place": 0, "noise": 1}
STEP = {"observation": STATE, "action": 1, "reward": 0.0, "next_observation": STATE}
BAD_OBSERVATIONS = [
    STATE | {"place": 3},
    STATE | {"place": -1},
    STATE | {"place": 65_536},
    STATE | {"noise": 0.5},
    STATE | {"noise": [0, 1]},
    {"place": 0},
    None,
]
BAD_ARGUMENTS = {
    "observation": BAD_OBSERVATIONS,
    "next_observation": BAD_OBSERVATIONS,
    "action": [2, -1, 0.5, "1", None, [0, 1]],
    "reward": [math.nan, math.inf, "1", None, [], [[1.0]], [0.0, 1.0], 1j],
    "terminated": [2, None, [True]],
    "truncated": ["no"],
}


@pytest.fixture(params=MAKERS)
def make(request):
    env = Corridor()
    return partial(MAKERS[request.param], env.observation_space, env.action_space)


def run(agent, steps=200):
    """All that can be seen of a run."""
    env, actions = Corridor(), []
    observation, _ = env.reset(seed=0)
    for _ in range(steps):
        actions.append(agent.act(observation))
        following, reward, *_ = env.step(actions[-1])
        agent.observe(observation, actions[-1], reward, following)
        observation = following
    return actions, repr(agent.explain()), agent.parents


def test_the_seed_decides_the_run(make):
    assert run(make(seed=3)) == run(make(seed=3))
    assert run(make(seed=3)) != run(make(seed=4))


def test_the_run_is_the_same_on_every_path(make, simd, use_simd_level):
    here = run(make())
    use_simd_level("portable")
    assert run(make()) == here


@pytest.mark.parametrize("steps", [1, 60])
def test_bad_input_raises_and_changes_nothing(make, steps):
    agent, twin = make(), make()
    assert run(agent, steps) == run(twin, steps)
    for name, values in BAD_ARGUMENTS.items():
        for value in values:
            with pytest.raises((TypeError, ValueError)):
                agent.observe(**STEP | {name: value})
    for observation in BAD_OBSERVATIONS:
        with pytest.raises((TypeError, ValueError)):
            agent.act(observation)
    assert run(agent) == run(twin)


def test_a_refused_first_step_does_not_fix_the_number_of_reward_factors(make):
    agent = make()
    with pytest.raises(ValueError, match="finite"):
        agent.observe(**STEP | {"reward": [0.0, math.nan]})
    assert run(agent) == run(make())


@pytest.mark.parametrize("steps", [0, 1, 200])
def test_it_acts_and_explains_at_any_time(make, steps):
    agent = make()
    run(agent, steps)
    assert {agent.act(STATE), agent.act(STATE, explore=False)} <= {0, 1}
    assert agent.feature_names == list(agent.explain()) == ["place", "noise"]
    kept = [name for name, evidence in agent.explain().items() if evidence.kept]
    assert agent.selected_features == kept == list(agent.parents)
    assert {*agent.reward_parents, *agent.termination_parents} <= set(kept)


def test_numpy_scalars_are_taken_like_python_ones(make):
    agent, twin = make(), make()
    state = {name: np.int8(value) for name, value in STATE.items()}
    agent.observe(state, np.int64(1), np.float32(0), state, np.False_, np.False_)
    twin.observe(**STEP)
    assert run(agent) == run(twin)


@pytest.mark.parametrize("name", [name for name in MAKERS if name != "FactoredRMax"])
def test_actions_belong_to_the_action_space(name):
    observations = spaces.MultiDiscrete([2, 3], start=[-1, 5], seed=0)
    actions = spaces.MultiDiscrete([2, 2], start=[3, -2])
    agent, taken = MAKERS[name](observations, actions), set()
    for _ in range(100):
        observation = observations.sample()
        action = agent.act(observation)
        assert action in actions
        agent.observe(observation, action, 0.0, observations.sample())
        taken.add(tuple(action))
    assert len(taken) == 4


def test_a_real_valued_space_is_refused_with_the_remedy():
    with pytest.raises(TypeError, match="BinObservation"):
        fsee.FSEE(spaces.Box(0, 1, (2,)), spaces.Discrete(2))


def live(agent, arities, reward, steps=30, terminated=False):
    rng = np.random.default_rng(0)
    state = rng.integers(arities)
    for _ in range(steps):
        following = rng.integers(arities)
        agent.observe(state, agent.act(state), reward(state), following, terminated)
        state = following
    return state


@pytest.mark.parametrize("kind", [agents.AutoFSEE, agents.FSEE, agents.MetRMax])
@pytest.mark.parametrize(
    ("arities", "actions", "scale", "terminated"),
    [
        ([1], 1, 0, False),
        ([2, 1], 2, 1, True),
        ([65_535, 2], 2, 1, False),
        ([2, 3], 2, -9e99, False),
        ([2, 3], 2, 5e-324, False),
    ],
)
def test_degenerate_spaces_and_rewards_are_survived(kind, arities, actions, scale, terminated):
    agent = kind(spaces.MultiDiscrete(arities), spaces.Discrete(actions))
    state = live(agent, arities, lambda s: scale * (s[0] % 2), terminated=terminated)
    assert pickle.loads(pickle.dumps(agent)).act(state) == agent.act(state)
    assert len(agent.explain().evidence) == len(arities)


def test_declared_values_that_are_never_met_cost_nothing():
    agent = agents.AutoFSEE(spaces.MultiDiscrete([2, 65_535]), spaces.Discrete(4096))
    live(agent, [2, 3], lambda s: s[0], 60)
    assert agent.selected_features == ["x0"]


@pytest.mark.parametrize("kind", [agents.AutoFSEE, agents.FSEE, agents.QLearning])
def test_an_agent_loses_no_step(kind):
    agent = kind(spaces.MultiDiscrete([2, 3]), spaces.Discrete(2))
    together(
        *[lambda: live(agent, [2, 3], lambda s: s[0], 60)] * 2,
        lambda: [pickle.loads(pickle.dumps(agent)).explain() for _ in range(3)],
    )
    assert agent._log.steps == 120
