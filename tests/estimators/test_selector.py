import pickle
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import fsee
from fsee import MarkovBoundarySelector as Selector
from fsee import _core
from fsee._tables import watching
from reference.stress import byte_table, interrupted, together


def bits(rows, columns, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (rows, columns))


def noisy(y, share=0.1, seed=1):
    return y ^ (np.random.default_rng(seed).random(len(y)) < share).astype(int)


@pytest.fixture
def network():
    """cause -> y -> effect <- spouse, with a grandparent, a grandchild and noise."""
    X = pd.DataFrame(bits(3000, 8)).add_prefix("noise")
    X = X.rename(columns={"noise0": "grandparent", "noise1": "spouse"})
    X["cause"] = noisy(X.grandparent, 0.2, 1)
    y = noisy(X.cause, 0.2, 2).rename("y")
    X["effect"] = noisy(y | X.spouse, 0.1, 3)
    X["grandchild"] = noisy(X.effect, 0.2, 4)
    return X, y


def unlike_repeats(_):
    names = (f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse"))
    return dict.fromkeys(names, "copies count once, whereas weights keep their ratios")


@pytest.mark.filterwarnings("ignore:(Left out|Kept, but|The target|Perhaps a leak)")
@estimator_checks.parametrize_with_checks([Selector()], expected_failed_checks=unlike_repeats)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
    ],
)
@pytest.mark.filterwarnings("ignore:(Left out|Kept, but)")
def test_scikit_learn_checks_of_output(check):
    getattr(estimator_checks, check)("MarkovBoundarySelector", Selector())


def test_parents_children_and_spouses_are_kept(network):
    selector = Selector().fit(*network)
    assert selector.selected_features_ == ["spouse", "cause", "effect"]
    explanation = selector.explain()
    assert explanation["spouse"].reason.startswith("tells of y once effect is known")
    assert explanation["cause"].reason.startswith("tells of y what no other column does")
    assert explanation["cause"].log_p < -50
    assert not explanation["grandchild"].kept


def test_an_interaction_is_found_and_named():
    X = bits(2000, 20)
    selector = Selector().fit(X, noisy(X[:, 2] ^ X[:, 7] ^ X[:, 11]))
    assert selector.get_support(indices=True).tolist() == [2, 7, 11]
    assert selector.interactions_ == [("x2", "x7", "x11")]
    assert selector.explain()["x7"].reason == "predicts y together with x2 and x11"


def test_clauses_find_the_columns_of_a_rule():
    X = bits(3000, 12)
    selector = Selector("tsetlin").fit(X, noisy(X[:, 1] & X[:, 4], 0.05))
    assert selector.selected_features_ == ["x1", "x4"]
    assert "held-out rows" in selector.explain()["x1"].reason


@pytest.mark.parametrize(
    ("shape", "settings", "reach"),
    [
        ((30, 12), {}, "searched; too few rows for order"),
        ((500, 3), {}, "Every set of the remaining columns was searched."),
        ((500, 12), {"max_order": 2}, "All pairs searched, as max_order asks"),
        ((1000, 2000), {}, "All pairs searched; order 3 is past the work budget."),
        ((2000, 400), {"max_order": 6, "time_budget": 0.05}, "the time budget ran out in order"),
    ],
)
def test_the_reach_of_the_search_is_stated(shape, settings, reach):
    selector = Selector(**settings).fit(bits(*shape), bits(shape[0], 1, 5)[:, 0])
    assert selector.selected_features_ == []
    assert reach in selector.explain().notes[-1]


def test_a_long_sweep_is_estimated_and_leaves_no_thread(capsys, monkeypatch):
    # The sweep would take minutes, so its estimate is the signal to stop it.
    watch, duration = _core.Watch(600), watching.duration_of
    monkeypatch.setattr(_core, "Watch", lambda _: watch)
    monkeypatch.setattr(watching, "duration_of", lambda seconds: watch.stop() or duration(seconds))
    before = threading.active_count()
    wide = np.random.default_rng(0).integers(0, 2, (2000, 5000), np.uint8)
    Selector(max_order=3, time_budget=600, verbose=True).fit(wide, bits(2000, 1, 5)[:, 0])
    shown = capsys.readouterr()
    assert (shown.out, threading.active_count()) == ("", before)
    assert "Searching" in shown.err
    assert ": about " in shown.err


def test_misleading_columns_and_rows_are_left_out_aloud(network):
    X, y = network
    X = X.assign(row=range(len(X)), key=[f"k{i}" for i in X.index], same=1, leak=1 - y)
    with pytest.warns(UserWarning, match="Left out|Dropped") as caught:
        selector = Selector().fit(X, y.mask(X.row < 7))
    assert selector.selected_features_ == ["spouse", "cause", "effect"]
    assert selector.explain().warnings == tuple(str(warning.message) for warning in caught)
    assert selector.explain().warnings == (
        "Dropped 7 of 3,000 rows that have no target.",
        "Left out as constant: same.",
        "Left out as ID-like: row and key.",
        "Left out for copying the target: leak.",
    )


@pytest.mark.parametrize("seed", range(4))
def test_shuffling_changes_only_the_choice_between_substitutes(network, seed):
    X, y = network
    X["twin"] = X.cause.map({0: "b", 1: "a"})
    X = X[:400]

    def findings(X):
        selector = Selector().fit(X, y[X.index])
        return {
            frozenset([name, *selector.substitutes_.get(name, [])]): round(item.statistic, 6)
            for name, item in selector.explain().items()
            if item.kept
        }

    shuffled = X.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    assert findings(shuffled) == findings(X)
    assert frozenset(["cause", "twin"]) in findings(X)


@pytest.mark.parametrize(
    "written",
    [
        lambda bit: bit.map({0: "<script>", 1: "=1+1"}),
        lambda bit: bit.astype(bool),
        lambda bit: bit.map({0: "a", 1: "b"}).astype("category"),
        lambda bit: bit * 1000 - 7,
        lambda bit: pd.to_datetime(bit, unit="D"),
        lambda bit: bit.map({0: 2.5, 1: np.nan}),
    ],
)
def test_every_type_of_column_is_read_and_passed_on_untouched(network, written):
    X, y = network
    X["cause"] = written(X.cause)
    X.index = X.index[::-1]
    kept = Selector().fit(X, y).transform(X[X.columns[::-1]])
    pd.testing.assert_frame_equal(kept, X[["spouse", "cause", "effect"]])


@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.csr_array, pl.DataFrame])
def test_other_containers_come_back_as_themselves(container):
    X = bits(500, 6)
    kept = Selector(alpha=1e-4).fit_transform(container(X), noisy(X[:, 3]))
    assert (type(kept), kept.shape) == (container, (500, 1))


def test_everything_may_matter_even_with_many_values():
    X = np.random.default_rng(0).integers(0, 20, (20_000, 7))
    assert Selector().fit(X, X.sum(axis=1) > 66).get_support().all()


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, pl.DataFrame, sparse.csr_array])
def test_selecting_nothing_leaves_a_pipeline_with_the_base_rate(container):
    X, y = container(bits(300, 5)), np.arange(300) % 3 == 0
    pipeline = make_pipeline(Selector(), LogisticRegression())
    grid = {"markovboundaryselector__alpha": [0.001, 0.01]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ == pytest.approx(2 / 3)
    selector = search.best_estimator_[0]
    assert selector.selected_features_ == []
    assert selector.get_feature_names_out().tolist() == ["nothing_selected"]
    assert selector.inverse_transform(selector.transform(X)).shape == (300, 5)


def test_a_table_without_candidates_selects_nothing():
    with pytest.warns(UserWarning, match="constant: x0 and x1"):
        assert Selector().fit(np.ones((40, 2)), np.arange(40) % 2).selected_features_ == []


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.empty((0, 2)), [], "no rows"),
        ([[0], [1]], [0, 1, 0], "2 rows, but the target has 3"),
        (pd.DataFrame({"speed": [0, np.inf]}), [0, 1], "speed"),
        (pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"]), [0, 1], "repeats"),
    ],
)
def test_bad_tables_are_refused_by_name(X, y, message):
    with pytest.raises(ValueError, match=message):
        Selector().fit(X, y)


@pytest.mark.parametrize(
    "setting", [{"method": "x"}, {"alpha": 1}, {"max_order": 0}, {"time_budget": 0}, {"n_bins": 1}]
)
def test_bad_settings_are_refused_by_name(network, setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must"):
        Selector(**setting).fit(*network)


def test_results_repeat_without_a_seed_and_on_any_threads(network):
    assert Selector().fit(*network).explain() == Selector(n_jobs=2).fit(*network).explain()


def test_a_saved_selector_is_the_same(network, tmp_path):
    selector = Selector().set_output(transform="polars").fit(*network)
    fsee.save(selector, tmp_path / "selector.fsee")
    assert repr(fsee.load(tmp_path / "selector.fsee").explain()) == repr(selector.explain())
    assert isinstance(pickle.loads(pickle.dumps(selector)).transform(network[0]), pl.DataFrame)


@pytest.mark.parametrize("method", ["auto", "tsetlin"])
@pytest.mark.parametrize("value", ["a", 0, 1, True, 2.5])
def test_a_target_with_one_class_has_an_empty_boundary(method, value):
    X = np.random.default_rng(0).integers(2, size=(50, 3))
    with pytest.warns(UserWarning, match="'y' has only one class"):
        selector = Selector(method=method).fit(X, [value] * 50)
    assert selector.selected_features_ == []
    assert "nothing to search for" in str(selector.explain())


def test_a_pipeline_survives_an_empty_selection():
    X, y = byte_table(200, 4), np.arange(200) % 5 > 1
    pipeline = make_pipeline(Selector(), fsee.TsetlinClassifier()).fit(X, y)
    assert pipeline[0].selected_features_ == []
    assert pipeline.predict(X).all()


def test_a_time_budget_that_stops_the_clauses_is_stated():
    X = byte_table(20_000, 30)
    selector = Selector("tsetlin", time_budget=1e-6).fit(X, X[:, 0] & X[:, 1])
    assert "time budget ran out" in " ".join(selector.explain().notes)


@pytest.mark.parametrize("method", ["auto", "sweep"])
def test_consulted_clauses_are_stated(method):
    X = byte_table(4000, 20)
    y = X[np.arange(4000), 4 + X[:, :4] @ [1, 2, 4, 8]]  # a multiplexer
    notes = " ".join(Selector(method, n_jobs=2).fit(X, y).explain().notes)
    assert ("Tsetlin machine was consulted" in notes) == (method == "auto")


def test_after_ctrl_c_a_selector_keeps_its_last_fit():
    X = byte_table(3000, 300)
    selector = Selector(max_order=8).fit(X, X[:, 1] & X[:, 2])
    with interrupted():
        selector.fit(X, byte_table(3000, 1, 5)[:, 0])
    assert selector.selected_features_ == ["x1", "x2"]


def test_fits_of_one_selector_do_not_mix():
    X, selector = byte_table(200, 6), Selector()

    def fit(width):
        for _ in range(10):
            selector.fit(X[:, :width], X[:, width - 1] & X[:, 0])
            assert selector.get_feature_names_out().tolist() in (["x0", "x2"], ["x0", "x5"])

    together(lambda: fit(3), lambda: fit(6))
