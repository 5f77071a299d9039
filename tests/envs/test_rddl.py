import json
import sys
from importlib.util import find_spec

import cloudpickle
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from fsee._cli import main
from fsee.envs import make_rddl

needs_extra = pytest.mark.skipif(
    not (find_spec("pyRDDLGym") and find_spec("rddlrepository")), reason="needs the extra rddl"
)

LAMPS = """
domain lamps {
    types { lamp: object; };
    pvariables {
        lit(lamp): { state-fluent, bool, default = false };
        light(lamp): { action-fluent, bool, default = false };
    };
    cpfs { lit'(?l) = light(?l); };
    reward = sum_{?l: lamp} [lit(?l)];
    state-action-constraints { (sum_{?l: lamp} [light(?l)]) <= 2; };
    action-preconditions { forall_{?l: lamp} [light(?l) => ~lit(?l)]; };
}
"""
DIMMERS = """
domain lamps {
    types { lamp: object; setting: {@off, @low, @high}; };
    pvariables {
        glow(lamp): { state-fluent, setting, default = @off };
        turn(lamp): { action-fluent, setting, default = @low };
    };
    cpfs { glow'(?l) = turn(?l); };
    reward = 0;
    action-preconditions { forall_{?l: lamp} [turn(?l) == @high => glow(?l) ~= @high]; };
}
"""
INSTANCE = """
non-fluents room { domain = lamps; objects { lamp: {%s}; }; }
instance evening {
    domain = lamps; non-fluents = room; max-nondef-actions = pos-inf; horizon = 3; discount = 1.0;
}
"""


def lamps(folder, count, domain=LAMPS):
    (folder / "domain.rddl").write_text(domain)
    (folder / "instance.rddl").write_text(INSTANCE % ", ".join(f"l{i}" for i in range(count)))
    return make_rddl(folder / "domain.rddl", folder / "instance.rddl")


@needs_extra
def test_sysadmin_has_named_features_and_passes_the_checker():
    env = make_rddl("SysAdmin_MDP_ippc2011", 1)
    assert list(env.observation_space) == [f"running(c{i})" for i in range(1, 11)]
    assert env.action_names == ("no-op", *(f"reboot(c{i})" for i in range(1, 11)))
    check_env(env, skip_render_check=True)
    env.reset(seed=0)
    assert env.step(1)[1] == 10 - 0.75


@needs_extra
def test_only_allowed_actions_exist_or_take_effect(tmp_path):
    env = lamps(tmp_path, 3)
    assert env.action_space.n == 1 + 3 + 3
    pair = env.action_names.index("light(l0) & light(l2)")
    env.reset(seed=0)
    assert env.step(pair)[0] == {"lit(l0)": 1, "lit(l1)": 0, "lit(l2)": 1}
    assert env.step(pair)[:4] == (dict.fromkeys(env.observation_space, 0), 2, False, False)
    assert env.step(0)[2:4] == (False, True)


@needs_extra
def test_an_illegal_no_op_keeps_its_number_and_is_masked(tmp_path):
    assert lamps(tmp_path, 2).reset(seed=0)[1]["action_mask"].tolist() == [1, 1, 1, 1]
    env = lamps(tmp_path, 2, LAMPS.replace("<= 2", "== 1"))
    assert env.action_names == ("no-op", "light(l0)", "light(l1)")
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [0, 1, 1]
    assert env.step(1)[4]["action_mask"].tolist() == [0, 0, 1]


@needs_extra
def test_a_no_op_is_masked_only_in_the_states_that_forbid_it(tmp_path):
    rule = "action-preconditions { exists_{?l: lamp} [light(?l) | lit(?l)];"
    env = lamps(tmp_path, 2, LAMPS.replace("action-preconditions {", rule))
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [0, 1, 1, 1]
    assert env.step(1)[4]["action_mask"][0] == 1


@needs_extra
@pytest.mark.parametrize(
    ("domain", "instance", "cause"),
    [
        ("Reservoir_Continuous", 1, "not a boolean or enumerated domain: rlevel has the type real"),
        ("SysAdmin_POMDP_ippc2011", 1, "partially observed"),
        ("SysAdmin", 1, "nearest are .*SysAdmin_MDP_ippc2011"),
        ("SysAdmin_MDP_ippc2011", 99, "does not contain instance"),
    ],
)
def test_other_problems_are_refused(domain, instance, cause):
    with pytest.raises(ValueError, match=cause):
        make_rddl(domain, instance)


@needs_extra
def test_a_failed_precondition_is_masked(tmp_path):
    env = lamps(tmp_path, 2)
    env.reset(seed=0)
    assert env.step(1)[4]["action_mask"].tolist() == [1, 0, 1, 0]
    assert cloudpickle.loads(cloudpickle.dumps(env)).step(2)[4]["action_mask"].tolist() == [
        1,
        1,
        0,
        0,
    ]


@needs_extra
def test_a_limit_keeps_many_fluents_to_few_actions(tmp_path):
    assert lamps(tmp_path, 30).action_space.n == 1 + 30 + 435


@needs_extra
def test_too_many_combinations_become_parts(tmp_path):
    env = lamps(tmp_path, 16, LAMPS.replace("<= 2", "<= 10"))
    assert (env.action_space.shape, env.action_names[1]) == ((16,), "light(l1)")
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [2] * 16
    observation, *_, info = env.step(np.ones(16, np.int8))
    assert list(observation.values()) == [1] * 10 + [0] * 6
    assert info["action_mask"].tolist() == [0] * 10 + [2] * 6


@needs_extra
def test_a_fluent_that_needs_another_is_not_lost(tmp_path):
    fluents = "fuel(lamp): { action-fluent, bool, default = false }; light(lamp):"
    rules = "(sum_{?l: lamp} [fuel(?l)]) <= 1; forall_{?l: lamp} [light(?l) => fuel(?l)];"
    domain = LAMPS.replace("light(lamp):", fluents).replace("<= 2;", f"<= 2; {rules}")
    assert lamps(tmp_path, 8, domain).action_space.n == 1 + 8 + 8
    env = lamps(tmp_path, 14, LAMPS.replace("<= 2", ">= 2"))
    assert env.reset(seed=0)[1]["action_mask"].tolist() == [2] * 14


@needs_extra
def test_enumerated_fluents_are_numbered_in_their_order(tmp_path):
    (tmp_path / "domain.rddl").write_text(DIMMERS)
    (tmp_path / "instance.rddl").write_text(INSTANCE % "l0")
    env = make_rddl(tmp_path / "domain.rddl", tmp_path / "instance.rddl")
    assert env.action_names == ("no-op", "turn(l0) = off", "turn(l0) = high")
    assert env.reset(seed=0)[0] == {"glow(l0)": 0}
    observation, *_, info = env.step(2)
    assert (observation, info["action_mask"].tolist()) == ({"glow(l0)": 2}, [1, 1, 0])


@needs_extra
@pytest.mark.parametrize("domain", ["RedFinnedBlueEye_ippc2018", "EarthObservation_ippc2018"])
def test_the_mask_is_what_pyrddlgym_says_of_each_action(domain):
    env = make_rddl(domain, 1)
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(3):
        assert info["action_mask"][1:].tolist() == list(map(env._is_allowed, env._choices[1:]))
        *_, info = env.step(env.action_space.sample(info["action_mask"]))


@needs_extra
def test_bad_syntax_is_refused(tmp_path):
    with pytest.raises(ValueError, match="cannot read"):
        lamps(tmp_path, 2, LAMPS.replace("= light", "= = light"))


@needs_extra
def test_run_takes_an_rddl_name(capsys):
    main(["run", "rddl:SysAdmin_MDP_ippc2011:1", "--agent", "random", "--steps", "50", "--json"])
    assert "running(c1)" in json.loads(capsys.readouterr().out)["selected_features"]


def test_run_explains_an_incomplete_name(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "rddl:SysAdmin_MDP_ippc2011"])
    assert "rddl:DOMAIN:INSTANCE" in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "rddlrepository", None)
    with pytest.raises(ImportError, match=r"fsee\[rddl\]"):
        make_rddl("SysAdmin_MDP_ippc2011", 1)
