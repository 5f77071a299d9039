import io

import gymnasium as gym
import numpy as np
import pytest

import fsee.envs  # noqa: F401
from fsee._train import train


class Scripted:
    """Always takes action 0, and drops a feature after its third step."""

    def __init__(self):
        self.seen = []

    @property
    def selected_features(self):
        return ["a", r"$\oops$"] if len(self.seen) < 3 else ["a"]

    def act(self, observation):
        return 0

    def observe(self, *transition):
        self.seen.append(transition)


def test_records_episodes_and_selections():
    agent = Scripted()
    history = train(agent, gym.make("CliffWalking-v1", max_episode_steps=4), steps=10)
    assert history.total_reward == -10
    assert history.episode_ends.tolist() == [4, 8]
    assert history.episode_returns.tolist() == [-4, -4]
    assert history.selections == ((0, ("a", r"$\oops$")), (3, ("a",)))
    assert (agent.seen[3][3], agent.seen[4][0]) == (0, 36), "no transition crosses a reset"


def test_factored_rewards_reach_the_agent():
    agent = Scripted()
    history = train(agent, gym.make("fsee/StockTrading-v0"), 50, factored_rewards=True)
    factors = np.array([transition[2] for transition in agent.seen])
    assert factors.shape == (50, 6)
    assert factors.sum(axis=1).tolist() == history.rewards.tolist()
    with pytest.raises(ValueError, match="reward_factors"):
        train(agent, gym.make("FrozenLake-v1"), 5, factored_rewards=True)


@pytest.mark.parametrize("name", ["FrozenLake-v1", "fsee/Toggle-v0"])
def test_the_plot_keeps_names_as_text(name):
    figure = train(Scripted(), gym.make(name), 300).plot()
    figure.savefig(io.BytesIO())
    assert [label.get_text() for label in figure.axes[1].get_yticklabels()] == ["a", r"$\oops$"]
