"""Small examples of every saved type, and what a user sees of each.

`python tests/saved/make.py` writes them to v<format version>/ beside this file, each with a record
of its behaviour. Files that are there already are never rewritten: they stand for users' files.
"""

import dataclasses
import itertools
import json
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np

import fsee
from fsee import agents

ROWS = np.random.default_rng(0).integers(0, 2, (300, 4))
XOR = ROWS[:, 0] ^ ROWS[:, 2]
PEOPLE = np.array([[20 + 1.5 * i, "abc"[i % 3], i % 2 == 0] for i in range(40)], object)
GROUPS = np.where(np.arange(40) < 20, "young", "old")


def machine():
    mdp = fsee.FactoredMDP({"worn": 3, "noise": 2}, ["run", "repair"], start={"noise": 1})
    mdp.set_dynamics("worn", ["worn"], [[0.7, 0.2, 0.1], [0, 0.7, 0.3], [0, 0, 1]], "run")
    mdp.set_dynamics("worn", [], lambda: 0, "repair")
    mdp.set_dynamics("noise", [], [0.5, 0.5])
    mdp.add_reward(["worn"], [1, 0.5, 0], "run")
    return mdp.set_termination(["worn"], [0, 0, 0.2])


def trained(kind, steps=150, **settings):
    env = machine().to_env()
    agent = kind(env.observation_space, env.action_space, seed=3, **settings)
    fsee.train(agent, env, steps)
    return agent


def with_parts():
    """Only the third part pays, and a mask forbids it where `noise` is 1."""
    agent = agents.AutoFSEE(machine().to_env().observation_space, gym.spaces.MultiBinary(13))
    for row in ROWS[:150]:
        state = {"worn": row[0], "noise": row[1]}
        action = agent.act(state, mask=[2, 2, 2 - 2 * row[1], *[2] * 10])
        agent.observe(state, action, action[2] * row[0], state)
    return agent


def on_reals():
    env = gym.make("CartPole-v1")
    fsee.train(agent := agents.AutoFSEE(env.observation_space, env.action_space), env, 60)
    return agent


def with_derived_features():
    """The action is a real number, which pays a step late. The last two features are one-hot."""
    agent = agents.AutoFSEE(gym.spaces.MultiBinary(4), gym.spaces.Box(-1, 1, (1,)))
    states, last = np.column_stack([ROWS[:, :3], 1 - ROWS[:, 2]]), 0.0
    for state, following in itertools.pairwise(states):
        action = agent.act(state)
        agent.observe(state, action, last + state[2], following)
        last = action[0]
    return agent


def with_a_dead_end():
    """Action 1 counts on in two bits, but breaks the counter for good if the first bit is on."""
    agent = agents.AutoFSEE(gym.spaces.MultiBinary(4), gym.spaces.Discrete(2))
    for episode in ROWS.reshape(-1, 15, 4):
        state = [episode[0, 0], 0, 0, 0]
        for hazard, action, *_ in episode[1:]:
            broken = state[3] | action & state[0]
            count = 0 if broken else (2 * state[1] + state[2] + action) % 4
            following = [hazard, *divmod(count, 2), broken]
            agent.observe(state, action, action * (count == 1) - 1.0, following)
            state = following
    return agent


def history():
    env = gym.make("fsee/Toggle-v0")
    return fsee.train(agents.RandomAgent(env.observation_space, env.action_space), env, 20)


def meteorologists():
    learner = fsee.Meteorologists([2] * 4, 2, m=5)
    for row, outcome in zip(ROWS[:40], XOR, strict=False):
        learner.update(row, outcome)
    return learner


def classifier():
    return fsee.TsetlinClassifier(10, n_epochs=5, random_state=0).fit(PEOPLE, GROUPS)


def refitted():
    model = fsee.TsetlinClassifier(2, n_epochs=1, random_state=0).fit(PEOPLE, GROUPS)
    assert model._fitted.refit
    return model


def picked():
    return fsee.TsetlinClassifier(max_rules=3, random_state=0).fit(PEOPLE, GROUPS)


def with_lines():
    visits = [round(1.04**age) * (1 + (job == "b")) for age, job, _ in PEOPLE]
    return fsee.TsetlinRegressor(max_rules=3, loss="poisson", random_state=0).fit(PEOPLE, visits)


def regressor():
    wages = [10 * (age > 50) + 3 * (job == "b") for age, job, _ in PEOPLE]
    return fsee.TsetlinRegressor(max_rules=3, random_state=0).fit(PEOPLE, wages)


def fuzzy():
    return fsee.FuzzyTsetlinClassifier(n_bins=3, random_state=0).fit(PEOPLE, GROUPS)


def selector():
    dose, noise = np.random.default_rng(1).normal(size=(2, 300))
    X, y = np.column_stack([ROWS[:, :3], dose]), 3 * XOR + dose + noise
    fitted = fsee.MarkovBoundarySelector().fit(X, y)
    fitted.cross_validate(X, y)
    return fitted


def transitions():
    actions = np.where(ROWS[:-1, 3], "run", "repair")
    return fsee.Transitions(ROWS[:-1], actions, XOR[:-1] * ROWS[:-1, 3], ROWS[1:])


def real_transitions():
    """The reward follows a real value, which the action moves a step late."""
    rng = np.random.default_rng(2)
    states, actions = rng.normal(size=(50, 9, 4)), rng.integers(2, size=(50, 8))
    for step in range(1, 8):
        actions[:, step] = states[:, step, 2] + rng.logistic(size=50) / 2 > 0
        states[:, step + 1, 0] = states[:, step, :2].mean(axis=1) + actions[:, step - 1] - 0.5
    return fsee.Transitions(states[:, :-1], actions, -abs(states[:, :-1, 0]), states[:, 1:])


def tabled_state():
    """Discrete, and planned for its horizon: action 1 costs 1, and pays 3 at the next step."""
    rng = np.random.default_rng(3)
    states, actions = rng.integers(2, size=(100, 5, 4)), rng.integers(2, size=(100, 4))
    states[:, 1:, 0] = actions
    return fsee.select_state(
        states[:, :-1], actions, 3 * states[:, :-1, 0] - actions, states[:, 1:]
    )


def dose_transitions():
    rng = np.random.default_rng(4)
    table = {f"x{i}": rng.normal(size=400) for i in range(4)}
    doses = (table["x0"] + 0.3 * rng.normal(size=400)).round(1)
    table |= {"dose": doses, "relief": -abs(doses - table["x0"] - 0.3)}
    return fsee.Transitions.from_steps(table, action="dose", reward="relief")


def evaluation():
    table = {"x": ROWS[:, 0], "action": ROWS[:, 1], "reward": ROWS[:, 1] * (3 * ROWS[:, 0] - 1)}
    log = fsee.Transitions.from_steps(table, action="action", reward="reward")
    return fsee.evaluate_policy(log, ROWS[:, 0])


TOLD = {"parents": {"worn": ["worn"], "noise": []}, "reward_parents": [["worn"]]}
EXAMPLES = {
    "AutoFSEE": partial(trained, agents.AutoFSEE, discount=0.9),
    "AutoFSEE.parts": with_parts,
    "AutoFSEE.derived": with_derived_features,
    "AutoFSEE.dead_end": with_a_dead_end,
    "AutoFSEE.real": on_reals,
    "FSEE": partial(trained, agents.FSEE, m=4, horizon=20, steps_per_k=60),
    "FactoredRMax": partial(trained, agents.FactoredRMax, m=4, **TOLD),
    "FlatRMax": partial(trained, agents.FlatRMax, m=4),
    "LSERMax": partial(trained, agents.LSERMax, m=4, steps_per_k=60),
    "MetRMax": partial(trained, agents.MetRMax, m=4, k=1),
    "QLearning": partial(trained, agents.QLearning, epsilon=0.3),
    "RandomAgent": partial(trained, agents.RandomAgent),
    "MarkovBoundarySelector": selector,
    "TsetlinClassifier": classifier,
    "TsetlinClassifier.picked": picked,
    "TsetlinRegressor": regressor,
    "TsetlinRegressor.lines": with_lines,
    "Decision.lines": lambda: with_lines().explain_prediction(PEOPLE[0]),
    "TsetlinClassifier.refitted": refitted,
    "FuzzyTsetlinClassifier": fuzzy,
    "Decision": lambda: classifier().explain_prediction(PEOPLE[0]),
    "Explanation": lambda: trained(agents.AutoFSEE).explain(),
    "FactoredMDP": machine,
    "History": history,
    "Meteorologists": meteorologists,
    "SelectedState": lambda: fsee.select_state(transitions()),
    "Transitions": transitions,
    "SelectedState.real": lambda: fsee.select_state(real_transitions(), max_lag=1),
    "Transitions.real": real_transitions,
    "SelectedState.tabled": tabled_state,
    "SelectedState.amounts": lambda: fsee.select_state(dose_transitions()),
    "PolicyEvaluation": evaluation,
    "Solution": lambda: fsee.solve(machine(), horizon=3),
    "SupersetResult": lambda: fsee.superset_test(ROWS, XOR, 2),
    "SweepResult": lambda: fsee.sweep(ROWS, XOR, 2, top=3),
}
FIRST_VERSIONS = {
    "TsetlinRegressor.lines": 9,
    "Decision.lines": 9,
    "TsetlinClassifier.refitted": 9,
    "SelectedState.real": 3,
    "Transitions.real": 3,
    "TsetlinClassifier.picked": 4,
    "TsetlinRegressor": 4,
    "FuzzyTsetlinClassifier": 5,
    "AutoFSEE.parts": 6,
    "AutoFSEE.real": 6,
    "SelectedState.tabled": 7,
    "SelectedState.amounts": 7,
    "PolicyEvaluation": 7,
    "AutoFSEE.derived": 8,
    "AutoFSEE.dead_end": 8,
}


def without_unknowns(fields):
    """Drops the empty fields that older formats lacked."""
    later = ("test", "effect", "loss", "steadiness", "tests", "lines")
    return {name: value for name, value in fields if name not in later or value not in (None, ())}


def behaviour(obj):
    """What a user sees of `obj`, as JSON. An agent's later choices may change between releases."""
    states = [{"worn": worn, "noise": noise} for worn in range(3) for noise in range(2)]
    if isinstance(obj, agents.Agent):
        seen = [obj.selected_features, obj.parents, str(obj.explain()), obj._log.steps]
    elif isinstance(obj, gym.Env):
        seen = [obj.step(step % 2)[:3] for step in range(20)]
    elif isinstance(obj, fsee.SelectedState):
        rows, history = (3 * ROWS - 2, [(ROWS[0], 1)]) if obj.remembered else (ROWS, [])
        actions = [obj.act(row, history=history) for row in rows[:16]]
        seen = [obj.parents, actions, str(obj.explain())]
        seen += [obj.verdict, obj.gain.low, obj.logged_return] if obj.gain else []
    elif isinstance(obj, fsee.PolicyEvaluation):
        constant = dataclasses.asdict(obj.best_constant)
        seen = [obj.verdict, obj.gain.low, constant, str(obj.explain())]
    elif isinstance(obj, fsee.Transitions):
        seen = [len(obj), obj.feature_names, fsee.select_state(obj).reward_parents]
    elif isinstance(obj, fsee.FactoredMDP):
        seen = [obj.start, obj.action_names, fsee.solve(obj, 0.9).values.round(5)]
    elif isinstance(obj, fsee.Solution):
        seen = [[obj.act(state, 1), obj.value(state)] for state in states]
    elif isinstance(obj, fsee.Meteorologists):
        seen = [obj.candidates, [obj.predict(row) for row in ROWS[:8]]]
    elif hasattr(obj, "get_support"):
        seen = [obj.selected_features_, obj.interactions_, obj.transform(ROWS[:4])]
        seen += [[e.effect, e.loss, e.steadiness] for e in obj.explain().values() if e.effect]
    elif hasattr(obj, "class_sums") and hasattr(obj, "fit"):
        seen = [obj.class_sums(PEOPLE), obj.predict(PEOPLE), list(map(str, obj.rules_))]
        seen += [obj.held_out_, obj.predict_proba(PEOPLE).round(9)] if obj.held_out_ else []
    elif isinstance(obj, fsee.FuzzyTsetlinClassifier):
        seen = [obj.predict(PEOPLE), obj.predict_proba(PEOPLE).round(9), obj.held_out_]
    elif isinstance(obj, fsee.TsetlinRegressor):
        seen = [obj.predict(PEOPLE), list(map(str, obj.rules_)), obj.held_out_]
    else:
        fields = dataclasses.asdict(obj, dict_factory=without_unknowns).values()
        seen = [list(field.items()) if isinstance(field, dict) else field for field in fields]
    return json.loads(json.dumps(seen, default=lambda array: array.tolist()))


def write(folder):
    folder.mkdir(exist_ok=True)
    for name, make in EXAMPLES.items():
        if not (path := folder / f"{name}.fsee").exists():
            fsee.save(obj := make(), path)
            path.with_suffix(".json").write_text(json.dumps(behaviour(obj)) + "\n")


if __name__ == "__main__":
    from fsee._saved.archive import VERSION

    write(Path(__file__).with_name(f"v{VERSION}"))
