"""Degenerate input, Ctrl-C and threads, across the public API."""

import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from gymnasium.spaces import Discrete, MultiDiscrete
from sklearn.pipeline import make_pipeline

import fsee
from fsee import MarkovBoundarySelector, TsetlinClassifier, agents


def bits(rows, columns, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (rows, columns), np.uint8)


def live(agent, arities, reward, steps=30, terminated=False):
    rng = np.random.default_rng(0)
    state = rng.integers(arities)
    for _ in range(steps):
        following = rng.integers(arities)
        agent.observe(state, agent.act(state), reward(state), following, terminated)
        state = following
    return state


def together(*jobs):
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return [future.result() for future in list(map(pool.submit, jobs))]
    finally:
        sys.setswitchinterval(before)


@contextmanager
def interrupted():
    """Ctrl-C, once the block has used a little processor time. The block must be endless."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs a processor-time signal")
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


class TestDegenerateInput:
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
    def test_agents_go_on(self, kind, arities, actions, scale, terminated):
        agent = kind(MultiDiscrete(arities), Discrete(actions))
        state = live(agent, arities, lambda s: scale * (s[0] % 2), terminated=terminated)
        assert pickle.loads(pickle.dumps(agent)).act(state) == agent.act(state)
        assert len(agent.explain().evidence) == len(arities)

    def test_too_many_pairs_of_value_and_action_are_refused_at_once(self):
        with pytest.raises(ValueError, match="4,096 actions times the 65,535 values"):
            agents.AutoFSEE(MultiDiscrete([2, 65_535]), Discrete(4096))

    def test_rewards_that_would_overflow_a_plan_are_refused(self):
        with pytest.raises(ValueError, match="below 1e100"):
            fsee.FactoredMDP({"a": 2}, 1).add_reward(["a"], [0, 1e308])

    @pytest.mark.parametrize("value", [0, 5.5, "same"])
    def test_constant_columns_give_the_commonest_class(self, value):
        X, y = np.full((20, 2), value), ["a"] * 9 + ["b"] * 11
        model = pickle.loads(pickle.dumps(TsetlinClassifier().fit(X, y)))
        assert model.predict(X[:1]).tolist() == [model.explain_prediction(X[0]).label] == ["b"]
        assert model.predict_proba(X[:1]).tolist() == [[0.45, 0.55]]
        assert model.rules_ == []
        assert model.partial_fit(X[:3], ["a"] * 3).predict(X[:1]).tolist() == ["a"]

    def test_a_pipeline_survives_an_empty_selection(self):
        X, y = bits(200, 4), np.arange(200) % 5 > 1
        pipeline = make_pipeline(MarkovBoundarySelector(), TsetlinClassifier()).fit(X, y)
        assert pipeline[0].selected_features_ == []
        assert pipeline.predict(X).all()

    def test_row_numbers_are_in_no_rule(self):
        y = np.arange(100) >= 50
        with pytest.warns(UserWarning, match="'x0' looks like an identifier"):
            model = TsetlinClassifier(random_state=0).fit(np.c_[np.arange(100), y], y)
        assert {name for rule in model.rules_ for name in rule.features} == {"x1"}


class TestNotes:
    def test_a_time_budget_that_stops_the_clauses_is_stated(self):
        X = bits(20_000, 30)
        selector = MarkovBoundarySelector("tsetlin", time_budget=1e-6).fit(X, X[:, 0] & X[:, 1])
        assert "time budget ran out" in " ".join(selector.explain().notes)

    @pytest.mark.parametrize("method", ["auto", "sweep"])
    def test_consulted_clauses_are_stated(self, method):
        X = bits(4000, 20)
        y = X[np.arange(4000), 4 + X[:, :4] @ [1, 2, 4, 8]]  # a multiplexer
        notes = " ".join(MarkovBoundarySelector(method, n_jobs=2).fit(X, y).explain().notes)
        assert ("Tsetlin machine was consulted" in notes) == (method == "auto")


class TestCtrlC:
    def test_a_classifier_keeps_what_it_learned(self):
        X = bits(300, 5)
        model = TsetlinClassifier(10, n_epochs=1, random_state=0).fit(X, X[:, 1])
        with interrupted():
            model.set_params(n_epochs=10**9).fit(X, X[:, 2])
        loaded = pickle.loads(pickle.dumps(model))
        assert loaded.rules_ == model.rules_
        assert loaded.predict(X).tolist() == model.predict(X).tolist()

    def test_a_selector_keeps_its_last_fit(self):
        X = bits(3000, 300)
        selector = MarkovBoundarySelector(max_order=8).fit(X, X[:, 1] & X[:, 2])
        with interrupted():
            selector.fit(X, bits(3000, 1, 5)[:, 0])
        assert selector.selected_features_ == ["x1", "x2"]

    def test_the_superset_test_stops(self):
        with interrupted():
            fsee.superset_test(bits(5000, 100), bits(5000, 1, 5)[:, 0], 3)


class TestThreads:
    def test_a_classifier_learns_predicts_and_saves_at_once(self):
        X = bits(1000, 20)
        y = X[:, 0] ^ X[:, 1]
        model, alone = (TsetlinClassifier(40, random_state=0).partial_fit(X, y) for _ in range(2))

        def learn(learner=model):
            for _ in range(10):
                learner.partial_fit(X, y)

        def use():
            for _ in range(10):
                assert model.predict(X).shape == y.shape
                assert pickle.loads(pickle.dumps(model)).rules_

        together(learn, learn, use)
        learn(alone)
        learn(alone)
        assert model.rules_ == alone.rules_

    def test_fits_of_one_selector_do_not_mix(self):
        X, selector = bits(200, 6), MarkovBoundarySelector()

        def fit(width):
            for _ in range(10):
                selector.fit(X[:, :width], X[:, width - 1] & X[:, 0])
                assert selector.get_feature_names_out().tolist() in (["x0", "x2"], ["x0", "x5"])

        together(lambda: fit(3), lambda: fit(6))

    @pytest.mark.parametrize("kind", [agents.AutoFSEE, agents.FSEE, agents.QLearning])
    def test_an_agent_loses_no_step(self, kind):
        agent = kind(MultiDiscrete([2, 3]), Discrete(2))
        together(
            *[lambda: live(agent, [2, 3], lambda s: s[0], 60)] * 2,
            lambda: [pickle.loads(pickle.dumps(agent)).explain() for _ in range(3)],
        )
        assert agent._log.steps == 120

    def test_meteorologists_lose_no_sample(self):
        learner = fsee.Meteorologists([2, 2], 2, k=1, m=400)
        together(*[lambda o=o: [learner.update([0, 0], o) for _ in range(200)] for o in (0, 1)])
        assert learner.predict([0, 0]).tolist() == [0.5, 0.5]
