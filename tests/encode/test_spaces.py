import numpy as np
import pytest
from gymnasium import spaces

from fsee._encode.actions import Actions
from fsee._encode.schema import Schema
from fsee.agents import QLearning

NESTED = spaces.Dict(
    arm=spaces.Tuple([spaces.Discrete(5, start=-2), spaces.Dict(grip=spaces.MultiBinary(2))]),
    grid=spaces.MultiDiscrete([[2, 3]], start=[[1, -1]]),
    level=spaces.Box(-1, 2, (1,), np.int8),
)


def agent_on(observations, actions=None):
    return QLearning(observations, spaces.Discrete(2) if actions is None else actions)


def test_nested_features_are_named_and_coded_from_their_start():
    schema = Schema.of_space(NESTED)
    codes = schema.encode_member(
        {"level": [2], "grid": [[2, -1]], "arm": (-1, {"grip": [True, False]})}
    )
    assert codes.dtype == np.uint16
    assert list(zip(schema.names, schema.arities, codes, strict=True)) == [
        ("arm[0]", 5, 1),
        ("arm[1].grip[0]", 2, 1),
        ("arm[1].grip[1]", 2, 0),
        ("grid[0,0]", 2, 1),
        ("grid[0,1]", 3, 0),
        ("level[0]", 4, 3),
    ]


def test_key_order_changes_no_feature():
    parts = [("b", spaces.Discrete(3)), ("a", spaces.Discrete(2))]
    for order in (parts, parts[::-1]):
        schema = Schema.of_space(spaces.Dict(order))
        codes = schema.encode_member({"a": 1, "b": 2})
        assert dict(zip(schema.names, codes, strict=True)) == {"a": 1, "b": 2}


def test_unnamed_features_are_numbered():
    space = spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary([1, 2])])
    assert agent_on(space).feature_names == ["x0", "x1", "x2"]


def test_text_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="mission is text"):
        schema = Schema.of_space(spaces.Dict(mission=spaces.Text(5), door=spaces.Discrete(2)))
    assert schema.encode_member({"mission": "go", "door": 1}).tolist() == [1]


@pytest.mark.parametrize(
    ("space", "message"),
    [
        (spaces.Box(0, 1, (2,)), "fsee.envs.BinObservation"),
        (spaces.Discrete(65_536), "limit of 65,535"),
        (spaces.Sequence(spaces.Discrete(2)), "Sequence"),
        (spaces.Dict(), "no discrete features"),
        (spaces.Tuple([spaces.Dict(a=spaces.Discrete(2))] * 2), "named 'a'"),
    ],
)
def test_unusable_spaces_are_refused(space, message):
    with pytest.raises((TypeError, ValueError), match=message):
        agent_on(space)


@pytest.mark.parametrize(
    ("observation", "message"),
    [
        ({"a": 3, "b": [0, 0]}, "'a' is 3, outside its range of -2 to 2"),
        ({"a": 0, "b": [0, -1]}, r"'b\[1\]' is -1"),
        ({"a": 0, "b": [65_536, 0]}, r"'b\[0\]' is 65536"),
        ({"a": float("nan"), "b": [0, 0]}, "'a' must hold integers, not nan"),
        ({"a": 2**70, "b": [0, 0]}, "'a' must hold integers"),
        ({"a": 0, "b": [0.5, 0]}, "'b' must hold integers"),
        ({"a": 0, "b": [0]}, "'b' must have shape"),
        ({"a": 0}, "lacks the key 'b'"),
        ([0, 0, 0], "must be a dict"),
    ],
)
def test_bad_observations_name_the_feature(observation, message):
    agent = agent_on(spaces.Dict(a=spaces.Discrete(5, start=-2), b=spaces.MultiBinary(2)))
    with pytest.raises((TypeError, ValueError), match=message):
        agent.act(observation)


@pytest.mark.parametrize(
    ("space", "n"), [(spaces.Discrete(3, start=-1), 3), (spaces.MultiBinary(3), 8), (NESTED, 480)]
)
def test_every_action_has_one_number(space, n):
    schema = Actions.of(space)
    actions = [schema.decode(number) for number in range(schema.n)]
    assert all(action in space for action in actions)
    assert [schema.encode(action) for action in actions] == list(range(n))


def test_bad_actions_are_refused():
    with pytest.raises(ValueError, match="'action' is 2"):
        agent_on(spaces.Discrete(2)).observe(0, 2, 0.0, 0)
    with pytest.raises(ValueError, match="4,096"):
        agent_on(spaces.Discrete(2), spaces.MultiBinary(13))
