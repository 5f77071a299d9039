import pytest
from gymnasium import spaces

import fsee
from fsee import agents
from reference.tasks import Cliff, Corridor

CORRIDOR = {"parents": {"place": ["place"], "noise": []}, "reward_parents": [["place"]]}
CLIFF = {
    "parents": {"edge": [], "noise": []},
    "reward_parents": [[]],
    "termination_parents": ["edge"],
}
LEARNERS = [
    (agents.QLearning, {"epsilon": 0.3}),
    (agents.FlatRMax, {}),
    (agents.MetRMax, {"k": 1}),
    (agents.LSERMax, {"steps_per_k": 300}),
]


def trained(kind, env, settings, seed=0):
    agent = kind(env.observation_space, env.action_space, seed=seed, **settings)
    return agent, fsee.train(agent, env, 2000, seed)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("kind", "settings"), [*LEARNERS, (agents.FactoredRMax, CORRIDOR)])
def test_learns_a_delayed_reward(kind, settings, seed):
    agent, history = trained(kind, Corridor(), settings, seed)
    assert history.rewards[-500:].mean() > 0.5  # twice what chance gives
    assert [agent.act({"place": p, "noise": 1}, explore=False) for p in range(3)] == [1, 1, 1]
    assert agent.selected_features == ["place", "noise"]


@pytest.mark.parametrize(("kind", "settings"), [*LEARNERS, (agents.FactoredRMax, CLIFF)])
def test_learns_to_keep_an_episode_going(kind, settings):
    agent, _ = trained(kind, Cliff(), settings)
    assert [agent.act({"edge": 0, "noise": n}, explore=False) for n in range(2)] == [1, 1]


def test_the_random_agent_earns_what_chance_gives():
    _, history = trained(agents.RandomAgent, Corridor(), {})
    assert history.rewards.mean() == pytest.approx(0.25, abs=0.05)


def test_met_rmax_reports_the_structure():
    agent, _ = trained(agents.MetRMax, Corridor(), {"k": 1})
    assert agent.parents == CORRIDOR["parents"]
    assert agent.reward_parents == ["place"]


def test_flat_rmax_warns_when_the_states_do_not_fit():
    observations = spaces.MultiBinary(40, seed=0)
    agent = agents.FlatRMax(observations, spaces.Discrete(2))
    state = observations.sample()
    for action in (0, 1) * 30:  # enough for a plan to prefer action 1
        agent.observe(state, action, float(action), state)
    assert sum(agent.act(state) for _ in range(400)) == pytest.approx(200, abs=40)
    assert agent.explain().warnings[0].startswith("Acting at random")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"parents": {"place": []}}, "no entry for 'noise'"),
        ({"reward_parents": [["plaice"]]}, "no feature named 'plaice'"),
        ({"reward_parents": ["place"]}, "a list of names for each reward factor"),
    ],
)
def test_factored_rmax_names_a_bad_structure(change, words):
    with pytest.raises((TypeError, ValueError), match=words):
        trained(agents.FactoredRMax, Corridor(), CORRIDOR | change)
