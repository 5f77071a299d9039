"""`select_state` on discrete logs, and the uses of its result."""

import json
import pickle
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env

import fsee
from fsee._cli import main
from fsee.envs import AddDistractors, FactoredView, KeepFeatures
from reference.tasks import TAXI


def machine_log(steps=3000):
    """Running pays unless worn, and wears when hot. The operator mostly follows the weather."""
    rng = np.random.default_rng(0)
    weather, heat = rng.choice(["rain", "sun"], steps), rng.integers(2, size=steps) * 10
    runs = np.where(rng.random(steps) < 0.7, weather == "sun", rng.random(steps) < 0.5)
    worn = [False]
    for run, hot in zip(runs[:-1], heat, strict=False):
        worn.append(bool(run and (worn[-1] or hot)))
    return pd.DataFrame(
        {
            "weather": weather,
            "heat": heat,
            "noise": rng.normal(size=steps).round(3),
            "part": np.where(worn, "worn", "new"),
            "do": np.where(runs, "run", "repair"),
            "pay": runs * np.where(worn, -1, 2),
        }
    )


@pytest.fixture(scope="module")
def state():
    return fsee.select_state(fsee.Transitions.from_steps(machine_log(), action="do", reward="pay"))


def test_a_decoy_that_the_logging_policy_leans_on_is_dropped(state):
    assert state.parents == {"heat": [], "part": ["heat", "part"]}
    assert state.reward_parents == ["part"]


def test_the_explanation(state):
    text = str(state.explain())
    for part in ("The reward", "exactly", "Verdict: better", "follow weather", "found for heat"):
        assert part in text
    assert "max_lag" not in text


def test_act_takes_any_form_of_row(state):
    table = machine_log(40)
    for i, part in enumerate(table["part"]):
        row = table.iloc[i]
        forms = row, dict(row), table.iloc[[i]], row.to_numpy()[:4], row.tolist()[:4]
        assert {state.act(form) for form in forms} == {"run" if part == "new" else "repair"}


def test_act_on_values_that_the_log_lacks(state):
    assert state.act({"heat": 3, "part": "new", "weather": "snow"}) == "run"
    with pytest.raises(ValueError, match="'part' is 'lost', which it never was"):
        state.act({"heat": 0, "part": "lost"})
    with pytest.raises(ValueError, match="'heat' is missing"):
        state.act({"heat": None, "part": "new"})
    with pytest.raises(ValueError, match="lacks the necessary feature 'heat'"):
        state.act({"part": "new"})


def test_a_result_survives_pickling(state):
    copy = pickle.loads(pickle.dumps(state))
    assert (copy.parents, copy.explain()) == (state.parents, state.explain())
    assert copy.act({"heat": 0, "part": "worn"}) == "repair"


def test_the_policy_does_not_gamble_on_an_untried_action():
    rng = np.random.default_rng(0)
    states = rng.integers(3, size=2001)
    actions = np.where(states[:-1] == 2, 0, rng.integers(2, size=2000))
    state = fsee.select_state(states[:-1], actions, 5.0 * actions - states[:-1], states[1:])
    assert [state.act(value) for value in range(3)] == [1, 1, 0]
    assert "action 1 where x0 = 2" in str(state.explain())


@pytest.mark.parametrize("terminated", [None, "over"])
def test_one_step_episodes(terminated):
    rng = np.random.default_rng(0)
    cue, noise, action = rng.integers(2, size=(3, 600))
    table = {"id": np.arange(600), "cue": cue, "noise": noise, "a": action, "r": cue == action}
    log = fsee.Transitions.from_steps(
        table | {"over": np.ones(600)}, action="a", reward="r", episode="id", terminated=terminated
    )
    state = fsee.select_state(log)
    assert state.selected_features == ["cue"]
    assert [state.act({"cue": value}) for value in (0, 1)] == [0, 1]


def test_a_cut_off_step_teaches_no_dynamics():
    """Were its stand-in next state believed, `s` would seem to follow its own past."""
    rng = np.random.default_rng(0)
    s, action = rng.integers(2, size=(2, 2000))
    table = {"id": np.arange(2000) // 2, "s": s, "a": action, "r": s}
    log = fsee.Transitions.from_steps(table, action="a", reward="r", episode="id")
    assert fsee.select_state(log).parents == {"s": []}


@pytest.mark.parametrize("steps", [1, 300])
def test_nothing_matters(steps):
    rng = np.random.default_rng(0)
    before, after = rng.integers(2, size=(2, steps, 4))
    actions = np.arange(1, steps + 1) % 2
    state = pickle.loads(pickle.dumps(fsee.select_state(before, actions, actions, after)))
    assert (state.selected_features, state.act(before[0])) == ([], 1)


def test_a_multiplexer_gets_exactly_its_eleven_parents():
    rng = np.random.default_rng(3)
    before, after = rng.integers(2, size=(2, 20_000, 100))
    chosen = before[np.arange(20_000), 3 + before[:, :3] @ [1, 2, 4]]
    after[:, 99] = chosen ^ (rng.random(20_000) < 0.05)
    state = fsee.select_state(before, rng.integers(2, size=20_000), before[:, 99], after)
    assert state.parents["x99"] == [f"x{i}" for i in range(11)]


def test_max_order_sets_the_largest_interaction_that_is_sought():
    rng = np.random.default_rng(4)
    before, after = rng.integers(2, size=(2, 500, 400))
    after[:, 0] = before[:, 100] ^ before[:, 200] ^ before[:, 300]
    log = fsee.Transitions(before, rng.integers(2, size=500), before[:, 0], after)
    assert fsee.select_state(log, max_order=2).parents["x0"] == []
    assert fsee.select_state(log, max_order=3).parents["x0"] == ["x100", "x200", "x300"]


def test_names_stay_text_in_dot():
    values = np.random.default_rng(0).integers(2, size=200)
    table = {'a"];\n\\N&lt;': values, "a": values * 0, "r": values}
    dot = fsee.select_state(fsee.Transitions.from_steps(table, action="a", reward="r")).to_dot()
    assert r'f0 [label="a\"];\\n\\N&amp;lt;"];' in dot
    assert "f0 -> reward;" in dot


def random_steps(env, count):
    env.action_space.seed(0)
    observation, _ = env.reset(seed=0)
    for _ in range(count):
        action = env.action_space.sample()
        following, reward, terminated, truncated, _ = env.step(action)
        yield observation, action, reward, following, terminated, truncated
        observation = env.reset()[0] if terminated or truncated else following


@pytest.mark.parametrize("kind", [np.float32, np.int64])
def test_a_warm_start_takes_real_values_and_large_counts_as_they_were(kind):
    rng = np.random.default_rng(0)
    states = np.column_stack([rng.uniform(-50, 50, 601), rng.integers(2, 5, 601)]).astype(kind)
    actions = rng.integers(2, size=600)
    steps = states[:-1], actions, actions * states[:-1, 0].astype(float), states[1:]
    spaces = gym.spaces.Box(-50, 50, (2,), kind), gym.spaces.Discrete(2)
    warm, taught = fsee.AutoFSEE(*spaces), fsee.AutoFSEE(*spaces)
    warm.warm_start(fsee.Transitions(*steps))
    for step in zip(*steps, strict=True):
        taught.observe(*step)
    assert all(map(np.array_equal, warm._log.arrays(), taught._log.arrays()))
    assert [warm.act(np.array([x, 3], kind), explore=False) for x in (-30, 30)] == [0, 1]

    counts = fsee.AutoFSEE(gym.spaces.Box(-50, 50, (2,), np.int64), spaces[1])
    halved = states / [2, 1]
    with pytest.raises(ValueError, match="'x0' must hold whole numbers"):
        counts.warm_start(fsee.Transitions(halved[:-1], actions, actions, halved[1:]))


def test_a_warm_start_gives_the_agent_the_logged_steps():
    env = AddDistractors(gym.make("fsee/StockTrading-v0", sectors=1), 5)
    steps = list(random_steps(env, 1000))
    warm, taught = (fsee.AutoFSEE(env.observation_space, env.action_space) for _ in range(2))
    log = fsee.Transitions(*zip(*steps, strict=True))
    warm.warm_start(log)
    for step in steps:
        taught.observe(*step)
    assert all(map(np.array_equal, warm._log.arrays(), taught._log.arrays()))
    assert warm.selected_features == ["owned_1", "rising_1_1", "rising_1_2"]
    fsee.train(pickle.loads(pickle.dumps(warm)), env, 10)

    small = fsee.AutoFSEE(gym.spaces.Discrete(2), gym.spaces.Discrete(2))
    with pytest.raises(ValueError, match="'x0' is 2 in the log, outside its range"):
        small.warm_start(fsee.Transitions([0, 1], [0, 1], [0, 1], [1, 2]))
    assert small._log.steps == 0


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_keep_features():
    raw = AddDistractors(FactoredView(gym.make(TAXI)), 3)
    env = KeepFeatures(raw, ["destination", "row"])
    seen, _ = raw.reset(seed=1)
    assert env.reset(seed=1)[0].tolist() == [seen[0]["destination"], seen[0]["row"]]
    check_env(env, skip_render_check=True)
    with pytest.raises(ValueError, match="no feature 'colour'"):
        KeepFeatures(raw, ["colour"])


@pytest.mark.filterwarnings("ignore::UserWarning:minari")
def test_a_minari_log_of_taxi_gives_its_four_features(tmp_path, monkeypatch):
    minari = pytest.importorskip("minari")
    from minari.data_collector import EpisodeBuffer

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    env = AddDistractors(FactoredView(gym.make(TAXI)), 20)
    episodes, steps = [], []
    for step in random_steps(env, 40_000):
        steps.append(step)
        if step[4] or step[5]:
            before, actions, rewards, after, over, cut = map(list, zip(*steps, strict=True))
            seen = [*before, after[-1]]
            real = {key: [each[0][key] for each in seen] for key in seen[0][0]}
            added = {"distractor": [each[1]["distractor"] for each in seen]}
            flags = {"terminations": over, "truncations": cut}
            episodes.append(
                EpisodeBuffer(observations=(real, added), actions=actions, rewards=rewards, **flags)
            )
            steps = []
    spaces = {"observation_space": env.observation_space, "action_space": env.action_space}
    minari.create_dataset_from_buffers("taxi-v0", episodes, **spaces)
    state = fsee.select_state(fsee.Transitions.from_minari("taxi-v0"))
    assert set(state.selected_features) == {"row", "column", "passenger", "destination"}
    assert env.action_space.contains(state.act(env.reset(seed=0)[0]))

    path = tmp_path / "taxi-v0" / "data" / "metadata.json"
    metadata = json.loads(path.read_text())
    del metadata["action_space"]
    path.write_text(json.dumps(metadata))
    with pytest.raises(ValueError, match="does not record its spaces"):
        fsee.Transitions.from_minari("taxi-v0")


@pytest.mark.parametrize("space", [gym.spaces.Discrete(2), gym.spaces.Box(0, 1, (1,))])
def test_minari_episodes_with_no_last_flag_stay_apart(space):
    space.seed(0)
    never, episodes = np.zeros(5, bool), []
    for _ in range(200):
        actions = np.array([space.sample() for _ in range(5)])
        flags = {"terminations": never, "truncations": never}
        steps = {"observations": np.zeros(6, int), "actions": actions, "rewards": actions.ravel()}
        episodes.append(SimpleNamespace(**steps, **flags))
    dataset = SimpleNamespace(
        observation_space=gym.spaces.Discrete(2),
        action_space=space,
        iterate_episodes=lambda: episodes,
    )
    state = fsee.select_state(fsee.Transitions.from_minari(dataset))
    assert state.logged_return == pytest.approx(np.mean([e.rewards.sum() for e in episodes]))
    assert space.contains(action := state.act({"x0": 0}))
    assert action > 0.85


def test_q_learning_succeeds_only_on_the_wrapped_environment():
    example = runpy.run_path(
        str(Path(__file__).parents[2] / "examples" / "q_learning_from_logs.py")
    )
    raw, wrapped = example["main"]()
    assert raw < 0.1
    assert wrapped > 0.9


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    machine_log().rename(columns={"heat": "<script>"}).to_csv("log.csv", index=False)
    line = ["logs", "log.csv", "--action", "DO", "--reward", "pay"]
    main([*line, "--json", "--dot", "s.dot", "--save", "s.fsee", "--report", "s.html"])
    assert json.loads(capsys.readouterr().out)["parents"]["part"] == ["<script>", "part"]
    assert fsee.load("s.fsee").to_dot() == Path("s.dot").read_text()
    assert "&lt;script&gt;" in Path("s.html").read_text("utf-8")
    for extra in (["--dot", "log.csv"], ["--terminated", "weather"], ["--episode", "do"]):
        with pytest.raises(SystemExit, match="2"):
            main([*line, *extra])


def test_the_policy_does_not_head_for_a_state_on_the_strength_of_an_untried_action():
    # Action 1 pays everywhere that it was tried, but never was in state 2, which is otherwise poor.
    rng = np.random.default_rng(0)
    states = rng.integers(3, size=3000)
    actions = np.where(states == 2, 0, rng.integers(2, size=3000))
    following = np.where((states == 2) | (actions == 1), 2, rng.integers(2, size=3000))
    state = fsee.select_state(states, actions, 5.0 * actions + (states < 2), following)
    assert [state.act(value) for value in range(3)] == [0, 0, 0]


def test_the_explanation_says_what_to_do(state):
    assert re.search(r"It takes action repair where .*part = worn", str(state.explain()))
