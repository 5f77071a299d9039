"""Columns of next states, of vectors and of an action's parts."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from gymnasium import spaces

import fsee

rng = np.random.default_rng(0)
STATES, ACTIONS = rng.integers(2, size=(601, 2)), rng.integers(2, size=(600, 2))
NOW, THEN = STATES[:-1], STATES[1:]
ACTION = ACTIONS[:, 0]
REWARD = (NOW[:, 0] == ACTION) * 1.0


def from_columns(columns, frame=pd.DataFrame, **settings):
    table = frame({"a": ACTION, "r": REWARD, **columns})
    return fsee.Transitions.from_steps(table, **{"action": "a", "reward": "r"} | settings)


def warned(log):
    return " ".join(log._encoded.warnings)


def assert_holds_the_states(log):
    steps = log._encoded.steps(slice(None))
    assert np.array_equal(steps.states, NOW[:, : steps.states.shape[1]])
    assert np.array_equal(steps.next_states, THEN[:, : steps.states.shape[1]])


@pytest.mark.parametrize(
    ("now", "then"),
    [
        *(("x", n) for n in ("next_x", "x_next", "next.x", "x'", "new_x", "x_prime", "next(x)")),
        *(("x", n) for n in ("nextX", "Next X", "NEXT_X", "nextx", "x_tp1", "x_new", "x\u2032")),
        ("obs[0]", "next_obs[0]"),
        ("obs[0]", "obs_next[0]"),
        ("obs_0", "obs_next_0"),
        ("observations", "next_observations"),
        ("obs", "next_observation"),
        ("current_state", "next_state"),
        ("old_level", "new_level"),
        ("s_t", "s_t+1"),
        ("s_t", "s_t1"),
        ("s_t", "s_t_plus_1"),
        ("s(t)", "s(t + 1)"),
        *(("s", n) for n in ("s2", "s_", "sp", "ns")),
        ("obs[0]", "obs2[0]"),
        ("from_state", "to_state"),
        ("nextdoor", "next_nextdoor"),
        ("größe", "next_größe"),
        ("位置", "位置_next"),
    ],
)
def test_a_column_of_the_next_state_is_no_feature(now, then):
    log = from_columns({then: THEN[:, 0], now: NOW[:, 0]})
    assert log.feature_names == [now]
    assert_holds_the_states(log)
    assert f"Read {then!r} as the next state" in warned(log)


def test_names_that_differ_only_in_signs_are_paired_rightly():
    columns = {"v+": NOW[:, 0], "v-": NOW[:, 1], "next_v-": THEN[:, 1], "next_v+": THEN[:, 0]}
    assert_holds_the_states(from_columns(columns))
    columns = {"x": NOW[:, 0], "X": NOW[:, 1], "next_X": THEN[:, 1], "next_x": THEN[:, 0]}
    assert_holds_the_states(from_columns(columns))


def test_shuffled_transitions_keep_their_next_states():
    table = pd.DataFrame({"x": NOW[:, 0], "a": ACTION, "r": REWARD, "new_x": ACTION})
    log = fsee.Transitions.from_steps(table.sample(frac=1, random_state=0), action="a", reward="r")
    steps = log._encoded.steps(slice(None))
    assert np.array_equal(steps.next_states[:, 0], steps.actions)


def test_the_next_action_and_an_unmatched_next_state_are_left_out():
    log = from_columns({"x": NOW[:, 0], "next_a": np.roll(ACTION, -1), "next_state": THEN[:, 1]})
    assert log.feature_names == ["x"]
    assert "Left out 'next_a' and 'next_state'" in warned(log)


def test_features_that_only_sound_like_the_future_stay():
    columns = {"user": NOW[:, 0], "new_user": NOW[:, 1], "next_holiday": ACTIONS[:, 1]}
    columns |= {"t": NOW[:, 0], "t1": NOW[:, 1], "driver": NOW[:, 0], "driver's": NOW[:, 1]}
    log = from_columns(columns)
    assert log.feature_names == list(columns)
    assert "Read 'new_user' and 'next_holiday' as part of the present" in warned(log)
    assert "Read 'new_obs' as part" in warned(from_columns({"x": NOW[:, 0], "new_obs": ACTION}))
    columns = {"s": NOW[:, 0], "s2": NOW[:, 1], "s3": ACTION}
    assert from_columns(columns).feature_names == list(columns)


def test_an_episode_or_time_that_was_not_named_is_warned_of():
    columns = {"x": NOW[:, 0], "env_id": np.arange(600) % 3, "t": np.arange(600)[::-1]}
    assert "'env_id' says otherwise in 599 steps" in warned(from_columns(columns))
    assert "Give it as the time" in warned(from_columns(columns, episode="env_id"))
    assert not warned(from_columns(columns, episode="env_id", time="t"))
    assert not warned(from_columns({"x": NOW[:, 0], "t": np.arange(600)}))


def test_labels_that_look_alike_are_warned_of():
    x, a = np.array(["Low", "low."])[NOW[:, 0]], np.array(["go", "Go"])[ACTION]
    explanation = fsee.select_state(from_columns({"x": x, "a": a})).explain()
    assert "The actions are 'Go' and 'go'." in explanation.notes
    warnings = " ".join(explanation.warnings)
    assert "'x' has both 'Low' and 'low.'" in warnings
    assert "'action' has both 'Go' and 'go'" in warnings


def test_act_reads_only_the_necessary_features():
    state = fsee.select_state(from_columns({"u": NOW[:, 0], "v": NOW[:, 1]}))
    row = {"u": 1, "v": np.inf, "image": "[0 1 ... 8 9]"}
    assert state.act(row) == state.act(pd.DataFrame([row | {"path": [[0], [1, 2]]}])) == 1
    assert state.act(pd.DataFrame({"x0": [1], "x1": [0]})) == 1
    with pytest.raises(ValueError, match="lacks the necessary feature 'u'"):
        state.act({})
    blind = fsee.select_state(NOW, ACTION, ACTION, THEN)
    assert blind.act({}) == blind.act(pd.Series(row)[blind.selected_features]) == 1


@pytest.mark.parametrize("values", [[0, 1], [0.5, 2.5], ["low", "high"]])
def test_a_copy_of_the_next_row_is_warned_of_under_any_name(values):
    x, z = np.array(values)[STATES.T]
    log = from_columns({"x": x[:-1], "z": z[:-1], "outcome": x[1:]})
    assert "'outcome' equals the next row's 'x'" in warned(log)
    assert not warned(from_columns({"x": x[:-1], "twin": x[:-1], "slow": np.arange(600) // 200}))


def test_frames_of_next_observations_may_have_next_names():
    before, after = pd.DataFrame(NOW, columns=["x", "z"]), pd.DataFrame(THEN[:, ::-1])
    after.columns = ["next_z", "next_x"]
    assert_holds_the_states(fsee.Transitions(before, ACTION, REWARD, after))
    assert_holds_the_states(fsee.Transitions(before.x, ACTION, REWARD, after.next_x))


CELLS = {
    "list": lambda v: v.tolist(),
    "array": lambda v: v,
    "tuple": lambda v: tuple(v.tolist()),
    "list as text": lambda v: str(v.tolist()),
    "array as text": lambda v: str(v * 1.0),
    "booleans as text": lambda v: str(v > 0),
    "tuple as text": lambda v: str(tuple(v)),
    "repr": lambda v: repr(v.astype("f4")),
}


@pytest.mark.parametrize("cell", CELLS)
def test_a_column_of_vectors(cell):
    write = CELLS[cell]
    columns = {"obs": list(map(write, NOW)), "next_obs": list(map(write, THEN))}
    log = from_columns(columns)
    assert log.feature_names == ["obs[0]", "obs[1]"]
    assert_holds_the_states(log)
    frame = pd.DataFrame(columns)
    assert_holds_the_states(fsee.Transitions(frame.obs, ACTION, REWARD, frame.next_obs))
    state = fsee.select_state(log)
    assert state.selected_features == ["obs[0]"]
    for x in (0, 1):
        row = {"obs": write(vector := np.array([x, 1 - x]))}
        forms = row, pd.DataFrame([row]), pd.Series(row), row["obs"], vector, {"obs[0]": x}
        assert [state.act(form) for form in forms] == [x] * len(forms)


def arrow_table(columns):
    return pl.DataFrame(columns).to_arrow()  # pyarrow 18 would sort the fields of records


@pytest.mark.parametrize(
    ("frame", "write"),
    [*((f, dict) for f in (pd.DataFrame, pl.DataFrame, arrow_table, dict)), (dict, json.dumps)],
)
def test_a_column_of_records(frame, write):
    def cells(states):
        return [write({"k1": x, "arm": [z]}) for x, z in states.tolist()]

    log = from_columns({"obs": cells(NOW), "obs_next": cells(THEN)}, frame)
    assert log.feature_names == ["obs.k1", "obs.arm[0]"]
    assert_holds_the_states(log)
    state = fsee.select_state(log)
    assert [state.act({"obs": {"k1": 1, "arm": [0]}}), state.act({"k1": 0, "arm": [0]})] == [1, 0]


@pytest.mark.parametrize(
    ("write", "name"), [(lambda x: [x, 0], "obs[0,0]"), (lambda x: {"k": x}, "obs[0].k")]
)
@pytest.mark.parametrize("frame", [pd.DataFrame, lambda columns: pa.table(columns).to_pandas()])
def test_a_column_of_nested_lists(frame, write, name):
    cells = [[write(x), write(z)] for x, z in NOW.tolist()]
    state = fsee.select_state(from_columns({"obs": cells}, frame))
    assert state.selected_features == [name]
    table = frame({"obs": [cell := [write(1), write(0)]]})
    assert [state.act(form) for form in ({"obs": cell}, table, table.iloc[0])] == [1] * 3


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_missing_vector_is_an_unknown_next_state(frame):
    log = from_columns({"s": NOW.tolist(), "next_s": [None, *THEN[1:].tolist()]}, frame)
    assert log._encoded.endings.tolist() == [2] + [0] * 599
    state = fsee.select_state(log)
    assert state.act(frame({"s": [[1, 0]]})) == 1


def test_text_that_is_no_vector_or_is_named_categorical_stays_whole():
    for labels in (["(0, 5]", "(5, 9]"], ["[a, b]", "[c, d]"], ["(1)", "(2)"], ["[1]", "[1, 2]"]):
        assert from_columns({"x": np.array(labels)[NOW[:, 0]]}).feature_names == ["x"]
    columns = {"s": list(map(str, NOW)), "next_s": list(map(str, THEN))}
    state = fsee.select_state(from_columns(columns, categorical=["s"]))
    assert (state.feature_names, state.act({"s": "[1 0]"})) == (["s"], 1)


def test_vectors_of_several_lengths_are_refused():
    with pytest.raises(ValueError, match="column 'obs' do not all have the same parts"):
        from_columns({"obs": [[0], *NOW[1:].tolist()]})


@pytest.mark.parametrize(
    "make",
    [
        lambda: fsee.Transitions(NOW, ACTIONS, REWARD, THEN),
        lambda: fsee.Transitions(NOW, list(map(tuple, ACTIONS)), REWARD, THEN),
        lambda: fsee.Transitions(NOW, pd.DataFrame(ACTIONS), REWARD[:, None], THEN),
        lambda: fsee.Transitions(
            *(a.reshape(200, 3, *a.shape[1:]) for a in (NOW, ACTIONS, REWARD, THEN))
        ),
        lambda: from_columns({"obs": list(NOW), "b": ACTIONS[:, 1]}, action=["a", "b"]),
        lambda: from_columns({"obs": list(NOW), "a": list(ACTIONS)}),
    ],
)
def test_an_action_of_several_parts(make, tmp_path):
    log = make()
    fsee.save(fsee.select_state(log), tmp_path / "state.fsee")
    state = fsee.load(tmp_path / "state.fsee")
    assert state._actions == ((0, 0), (0, 1), (1, 0), (1, 1))
    assert [state.act(np.array([x, 0]))[0] for x in (0, 1)] == [0, 1]
    agent = fsee.AutoFSEE(spaces.MultiBinary(2), spaces.MultiDiscrete([2, 2])).warm_start(log)
    assert [agent.act(np.array([x, 0]), explore=False)[0] for x in (0, 1)] == [0, 1]


def test_actions_that_are_dicts_stay_dicts():
    actions = [{"push": a, "turn": b} for a, b in ACTIONS.tolist()]
    space = spaces.Dict({"push": spaces.Discrete(2), "turn": spaces.Discrete(2)})
    logs = (
        fsee.Transitions(NOW, actions, REWARD, THEN),
        from_columns({"s": list(NOW), "a": actions}),
    )
    for log in logs:
        assert fsee.select_state(log).act([1, 0])["push"] == 1
        agent = fsee.AutoFSEE(spaces.MultiBinary(2), space).warm_start(log)
        assert agent.act(np.array([1, 0]), explore=False)["push"] == 1


@pytest.mark.parametrize(
    "column", [np.vstack, pd.Categorical, pa.array, pl.Series, lambda a: list(map(np.array, a))]
)
def test_an_action_of_one_part_is_a_single_value(column):
    assert fsee.select_state(NOW, column(ACTION), REWARD, THEN).act([1, 0]) == 1


def test_a_record_array_is_a_table():
    table = np.rec.fromarrays([NOW[:, 0], ACTION, REWARD, THEN[:, 0]], names="x,a,r,next_x")
    assert_holds_the_states(fsee.Transitions.from_steps(table, action="a", reward="r"))


def test_a_partly_missing_action_is_refused():
    with pytest.raises(ValueError, match="'b' has no value in row 0"):
        from_columns({"x": NOW[:, 0], "b": [None] + [1] * 599}, action=["a", "b"])


def test_nanoseconds_order_steps_and_tell_episodes_apart():
    order = np.random.default_rng(0).permutation(600)
    ticks = 1_700_000_000 * 10**9 + np.arange(600)
    table = pd.DataFrame({"x": NOW[:, 0], "a": ACTION, "r": REWARD, "t": ticks})
    table["id"] = ticks[0] + np.arange(600) // 300
    roles = {"action": "a", "reward": "r", "time": "t", "episode": "id"}
    for kind in ("i8", "Int64", "M8[ns]", "m8[ns]"):
        timed = table.astype({"t": kind, "id": kind}).iloc[order]
        steps = fsee.Transitions.from_steps(timed, **roles)._encoded.steps(slice(None))
        assert np.array_equal(steps.states, NOW[:, :1])
        assert np.flatnonzero(steps.terminated).tolist() == [299, 599]


@pytest.mark.parametrize("name", ["Unnamed: 0", "index", "__index_level_0__"])
def test_a_frames_index_is_left_out(name):
    log = from_columns({name: np.arange(600), "x": NOW[:, 0]})
    assert log.feature_names == ["x"]
    assert f"Left out {name!r}" in warned(log)


@pytest.mark.parametrize("offset", [1e6, -1e9, 1e12])
def test_an_offset_of_the_rewards_changes_nothing(offset):
    state = fsee.select_state(NOW, ACTION, REWARD + offset, THEN)
    assert (state.selected_features, state.act([0, 1]), state.act([1, 1])) == (["x0"], 0, 1)
