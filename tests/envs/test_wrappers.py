import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence

from fsee.agents import RandomAgent
from fsee.envs import AddDistractors, BinObservation, FactoredView, KeepFeatures
from reference.tasks import CLIFF, TAXI


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped version")
@pytest.mark.parametrize(
    "make",
    [
        lambda: FactoredView(gym.make(TAXI)),
        lambda: FactoredView(gym.make("FrozenLake-v1")),
        lambda: FactoredView(gym.make(CLIFF)),
        lambda: FactoredView(gym.make("Blackjack-v1")),
        lambda: AddDistractors(gym.make("fsee/Toggle-v0"), 0),
        lambda: AddDistractors(gym.make("fsee/Toggle-v0"), 1),
        lambda: AddDistractors(FactoredView(gym.make(TAXI)), 7, seed=3),
        lambda: BinObservation(gym.make("MountainCar-v0")),
    ],
)
def test_passes_the_gymnasium_checker(make):
    check_env(make(), skip_render_check=True)


def test_views_match_the_environments_own_coordinates():
    taxi = FactoredView(gym.make(TAXI))
    for state in range(500):
        assert list(taxi.observation(state).values()) == list(taxi.unwrapped.decode(state))
    assert FactoredView(gym.make(CLIFF)).reset()[0] == {"row": 3, "column": 0}
    lake = FactoredView(gym.make("FrozenLake-v1", desc=["FFF", "GFS"]))
    assert lake.reset()[0] == {"row": 1, "column": 2}
    with pytest.raises(ValueError, match="needs Taxi"):
        FactoredView(gym.make("MountainCar-v0"))


def test_distractors_vary_and_leave_the_task_alone():
    plain, hidden = gym.make("fsee/SysAdmin-v0"), AddDistractors(gym.make("fsee/SysAdmin-v0"), 5)
    names = RandomAgent(hidden.observation_space, hidden.action_space).feature_names
    assert (names[0], names[-1]) == ("up_1", "distractor[4]")
    plain.reset(seed=1)
    hidden.reset(seed=1)
    bits = []
    for step in range(300):
        (real, added), reward, *_ = hidden.step(step % 9)
        assert (real, reward) == plain.step(step % 9)[:2]
        bits.append(added["distractor"])
    assert (np.std(bits, axis=0) > 0.2).all()


def test_nested_boxes_are_binned_by_bounds_or_edges():
    env = gym.Env()
    env.observation_space = spaces.Dict(
        gear=spaces.Discrete(3),
        motion=spaces.Tuple([spaces.Box(0, 1, (2,)), spaces.Box(-np.inf, np.inf, ())]),
    )
    with pytest.raises(ValueError, match=r"'motion\[1\]' is unbounded.*edges="):
        BinObservation(env)
    with pytest.raises(ValueError, match="rising order"):
        BinObservation(env, edges={"motion[1]": [1, 0]})
    with pytest.raises(ValueError, match="'gear', which is not a real-valued"):
        BinObservation(env, edges={"motion[1]": [0], "gear": [1]})

    binned = BinObservation(env, n_bins=4, edges={"motion[1]": [-1, 1]})
    gear, motion = binned.observation_space["gear"], binned.observation_space["motion"]
    assert np.hstack([gear.n, *(part.nvec for part in motion)]).tolist() == [3, 4, 4, 3]
    seen = binned.observation({"gear": 2, "motion": ([0.3, 1.0], np.inf)})
    assert np.hstack([seen["gear"], *seen["motion"]]).tolist() == [2, 1, 3, 2]
    with pytest.raises(ValueError, match=r"'motion\[0\]\[1\]' is NaN"):
        binned.observation({"gear": 2, "motion": ([0.3, np.nan], 0.0)})


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    "make",
    [
        lambda: FactoredView(gym.make("FrozenLake-v1")),
        lambda: AddDistractors(gym.make("fsee/Toggle-v0"), 3),
        lambda: BinObservation(gym.make("MountainCar-v0"), 50, {"x1": [0]}),
        lambda: KeepFeatures(AddDistractors(BinObservation(gym.make("MountainCar-v0")), 2), "x0"),
    ],
)
def test_a_copy_goes_on_as_the_original_does(make, clone):
    env = make()
    env.reset(seed=0)
    twin = clone(env)
    assert twin.observation_space == env.observation_space
    for step in range(20):
        assert data_equivalence(twin.step(step % 2), env.step(step % 2))
