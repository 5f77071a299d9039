import io
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import fsee
from fsee import _core
from fsee._saved import archive, records, upgrade, values
from fsee.agents import _auto
from saved import make, subclasses

HERE = Path(__file__).parent
KEPT = sorted([*HERE.glob("v*/*.fsee"), *HERE.glob("v*/*.pickle")])


def opened(path):
    return fsee.load(path) if path.suffix == ".fsee" else pickle.loads(path.read_bytes())


def assert_as_recorded(loaded, path):
    assert type(loaded).__name__ == path.name.partition(".")[0]
    seen = json.dumps(make.behaviour(loaded))
    if path.parent.name == "v1":  # version 1 called every statistic G
        seen = seen.replace("likelihood ratio = ", "G = ")
    if int(path.parent.name[1:]) < 6 and isinstance(loaded, fsee.AutoFSEE):  # no planner's note
        seen = seen.replace(f"\\n{loaded.explain().notes[-1]}", "")
    if int(path.parent.name[1:]) < 8 and path.stem == "AutoFSEE.real":  # a note that is new
        note = "The reward never varied: it was 1 on all 60 steps, so only the length of an episode"
        seen = seen.replace(f"\\n{note} counts.", "")
    if int(path.parent.name[1:]) < 9:  # intervals are new; only a selection's can be worked out
        seen = seen.replace('"low": null, "high": null, "baseline"', '"baseline"')
        seen = re.sub(r" \(95% interval [\d.]+ to [\d.]+\), against", ", against", seen)
    # Earlier releases called both the fitted and the grid planner "the sampling planner".
    recorded = path.with_suffix(".json").read_text()
    recorded = recorded.replace("It uses the sampling planner,", "It plans")
    if path.stem == "AutoFSEE.real":
        # A file holds the steps and not their regressions, which are fitted again on loading.
        # Today's have other statistics, and find that the pole's angle x2 sways its speed x3.
        seen, recorded = (re.sub(r"\(likelihood ratio = .*?\)", "", s) for s in (seen, recorded))
        recorded = recorded.replace('"x3": ["x3"]', '"x3": ["x2", "x3"]')
    assert json.loads(seen) == json.loads(recorded)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_file_ever_written_opens_whole_and_saves_again(path):
    assert_as_recorded(opened(path), path)
    assert_as_recorded(pickle.loads(pickle.dumps(opened(path))), path)


def test_an_old_pickle_opens_before_fsee_is_imported():
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).step(0)[1])"
    command = [sys.executable, "-c", code, HERE / "v1" / "KeepFeatures.pickle"]
    assert float(subprocess.check_output(command, env=os.environ)) in (0, 0.5, 1)


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("v*/*RMax.fsee")) + sorted(HERE.glob("v*/*FSEE.fsee"))
)
def test_an_old_agent_goes_on_learning(path):
    agent = fsee.load(path)
    assert fsee.train(agent, make.machine().to_env(), 300).rewards.mean() > 0.4
    assert agent._log.steps == 450


def test_a_checkpoint_of_another_release_is_dropped(monkeypatch):
    agent = make.EXAMPLES["AutoFSEE"]()
    with monkeypatch.context() as other_release:
        other_release.setattr(_core, "CHECKPOINT_VERSION", -1)
        other_release.setattr(_core.AutoFsee, "checkpoint", lambda _: {"unheard of": [1]})
        fsee.save(agent, file := io.BytesIO())
    loaded = fsee.load(file)
    assert loaded.explain() == agent.explain()
    assert [loaded.act({"worn": worn, "noise": 0}, explore=False) for worn in (0, 2)] == [0, 1]


def test_each_version_has_its_files_and_its_upgrade():
    assert set(upgrade.UPGRADES) == set(range(1, archive.VERSION))
    for version in range(1, archive.VERSION + 1):
        wanted = {name for name in make.EXAMPLES if version >= make.FIRST_VERSIONS.get(name, 1)}
        assert {path.stem for path in HERE.glob(f"v{version}/*.fsee")} == wanted


@pytest.mark.parametrize("version", [1, 2])
def test_a_state_from_before_verdicts_has_none(version):
    state = fsee.load(HERE / f"v{version}" / "SelectedState.fsee")
    assert (state.verdict, state.gain, state.remembered) == ("unclear", None, {})
    assert state.policy_features == state.selected_features
    assert state.act_many(make.ROWS[:16]).tolist() == list(map(state.act, make.ROWS[:16]))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_machine_from_before_calibration_keeps_its_probabilities_and_learns_on(version):
    model = fsee.load(HERE / f"v{version}" / "TsetlinClassifier.fsee")
    lead = model.decision_function(make.PEOPLE) / model.threshold_
    assert model.predict_proba(make.PEOPLE)[:, 1] == pytest.approx(1 / (1 + np.exp(-2 * lead)))
    assert model.held_out_ is None
    assert model.partial_fit(make.PEOPLE, make.GROUPS).score(make.PEOPLE, make.GROUPS) > 0.9


def test_a_log_without_real_values_gets_them_from_its_bins():
    log = make.real_transitions()._encoded
    columns = [records.Record("Column", vars(column)) for column in log.schema.columns]
    old = vars(log) | {"schema": records.Record("Schema", {"columns": columns}), "reals": None}
    reals = upgrade.UPGRADES[6]("EncodedLog", old).fields["reals"].fields
    for index, column in enumerate(log.schema.columns):
        for side, codes in (("now", log.states), ("then", log.next_states)):
            assert np.array_equal(
                np.searchsorted(column.edges, reals[side][index]), codes[:, index]
            )


def test_the_examples_hold_every_record(monkeypatch, tmp_path):
    seen, take_apart = set(), values.take_apart
    monkeypatch.setattr(
        values, "take_apart", lambda name, obj: seen.add(name) or take_apart(name, obj)
    )
    make.write(tmp_path)
    subclasses.write(tmp_path)
    assert seen == set(records.FIELDS)


@pytest.mark.parametrize("path", ["_io save", "_offline.state select_state", "_evidence Evidence"])
def test_an_old_pickle_of_a_function_or_class_finds_it(path):
    module, name = path.split()
    assert pickle.loads(f"cfsee.{module}\n{name}\n.".encode()) is getattr(fsee, name)


def test_a_copy_of_an_environment_keeps_what_its_attributes_share():
    env = make.machine().to_env()
    env.first = env.second = []
    twin = pickle.loads(pickle.dumps(env))
    assert twin.first is twin.second


@pytest.mark.parametrize("steps", [0, 150])
@pytest.mark.parametrize(("when_saved", "when_loaded"), [(1, 100), (100, 1)])
def test_an_agent_keeps_the_form_of_its_actions(monkeypatch, when_saved, when_loaded, steps):
    monkeypatch.setattr(_auto, "_JOINT_ACTIONS_A_VALUE", when_saved)
    agent = fsee.AutoFSEE(gym.spaces.MultiBinary(4), gym.spaces.MultiBinary(4))
    for row in make.ROWS[:steps]:
        agent.observe(row, action := agent.act(row), action[2] * row[0], row)
    monkeypatch.setattr(_auto, "_JOINT_ACTIONS_A_VALUE", when_loaded)
    loaded = pickle.loads(pickle.dumps(agent))
    assert loaded._by_parts == agent._by_parts == (when_saved == 1)
    assert loaded.explain() == agent.explain()
    assert all(np.array_equal(loaded.act(row), agent.act(row)) for row in make.ROWS[:8])
