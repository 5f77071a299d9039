"""Effects, held-out scores, near-copies and leaks."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score

from fsee import MarkovBoundarySelector as Selector

ROWS = 3000


@pytest.fixture(scope="module")
def houses():
    """The price's variance is 1200 from area, 625 from city, 222 from age and 100 from noise."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "area": rng.uniform(40, 100, ROWS),
            "age": rng.uniform(0, 100, ROWS),
            "$city^": rng.choice(["Lima", "$Oslo^$"], ROWS),
            "door": rng.normal(size=ROWS),
        }
    )
    X["floor"] = X.area + rng.normal(0, 3, ROWS)
    y = 2 * X.area + (X.age - 50) ** 2 / 50 + 50 * (X["$city^"] == "Lima")
    y = (y + rng.normal(0, 10, ROWS)).rename("price")
    selector = Selector().fit(X, y)
    return selector, selector.cross_validate(X, y)


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.?\d*", text)]


def test_effects_have_their_shape_and_size_in_the_users_units(houses):
    explanation = houses[0].explain()
    assert explanation["area"].effect.startswith("The mean price rises steadily from")
    low, high, small, large = numbers(explanation["area"].effect)
    assert (high - low) / (large - small) == pytest.approx(2, rel=0.03)
    assert re.search("falls to .*, then rises to", explanation["age"].effect)
    oslo, lima = numbers(explanation["$city^"].effect)
    assert lima - oslo == pytest.approx(50, abs=2)
    assert explanation["door"].effect is None


def test_scores_and_losses_are_shares_of_the_variance(houses):
    selector, held_out = houses
    assert held_out == {
        "metric": "r2",
        "score": pytest.approx(1 - 100 / 2147, abs=0.01),
        "low": pytest.approx(held_out["score"] - 0.02, abs=0.015),
        "high": pytest.approx(held_out["score"] + 0.02, abs=0.015),
        "baseline": 0,
        "beats_baseline": True,
        "folds": 5,
        "rows": ROWS,
    }
    kept = [item for item in selector.explain().values() if item.kept]
    assert [k.loss for k in kept] == pytest.approx(np.array([1200, 222, 625]) / 2147, abs=0.03)
    assert [k.steadiness for k in kept] == [1, 1, 1]


def test_a_near_copy_is_named(houses):
    assert houses[0].near_copies_ == {"area": ["floor"]}
    assert houses[0].explain()["floor"].reason == "is a near-copy of area"


def test_the_plot_has_a_panel_a_column_most_useful_first(houses):
    figure = houses[0].plot()
    assert [axes.get_xlabel() for axes in figure.axes] == ["area", "$city^", "age"]
    figure.savefig(io.BytesIO())  # names are not parsed as formulas


def test_the_auc_is_that_of_the_true_model():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, 6))
    logit = X[:, 0] - X[:, 1] - 1
    y = np.where(rng.random(ROWS) < expit(logit), "ill", "well")
    selector = Selector().fit(X, y)
    assert selector.explain()["x0"].loss is None
    score = selector.cross_validate(X, y)["score"]
    assert score == pytest.approx(roc_auc_score(y == "ill", logit), abs=0.01)
    assert selector.explain()["x1"].effect.startswith("The chance that y is ill falls")
    assert f"y is ill in {np.mean(y == 'ill'):.1%} of rows" in selector.explain().notes[-1]


def test_columns_that_were_chosen_from_noise_do_not_score():
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(100, 200)), rng.normal(size=100)
    selector = Selector(alpha=0.99).fit(X, y)
    assert selector.selected_features_
    assert not selector.cross_validate(X, y)["beats_baseline"]
    assert "not clearly above the baseline" in selector.explain().warnings[-1]


def test_opposed_effects_name_their_partner():
    X = np.random.default_rng(0).normal(size=(1000, 4))
    selector = Selector().fit(X, X[:, 0] * X[:, 1] + X[:, 3] / 3 > 0)
    assert selector.explain()["x0"].effect.endswith("depends on x1.")
    legends = [axes.get_legend() for axes in selector.plot().axes]
    assert {text.get_text() for own in legends if own for text in own.get_texts()} >= {"low x1"}


def test_a_leak_is_kept_with_a_warning():
    X = np.random.default_rng(0).normal(size=(500, 3))
    with pytest.warns(UserWarning, match="Perhaps a leak: x1 all but fixes y"):
        assert "x1" in Selector().fit(X, X[:, 1] + X[:, 2] / 50).selected_features_


def test_nothing_kept_is_plotted_and_scored_as_such():
    X, y = np.repeat(np.random.default_rng(0).normal(size=(100, 3)), 2, axis=0), [0, 1] * 100
    with pytest.raises(NotFittedError):
        Selector().cross_validate(X, y)
    selector = Selector().fit(X, y)
    assert selector.cross_validate(X, y)["score"] == 0.5
    assert "No column was kept" in selector.plot().get_suptitle()


def test_the_names_of_classes_do_not_change_the_score():
    X, y = load_iris(return_X_y=True, as_frame=True)
    for names in (["a", "b", "c"], ["c", "b", "a"], ["b", "a", "c"]):
        labels = np.array(names)[y]
        assert Selector().fit(X, labels).cross_validate(X, labels)["score"] > 0.97


def test_columns_are_scored_by_name_in_any_order():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 4)), columns=list("abcd"))
    y = 2 * X.a + X.b + X.pop("d")
    selector = Selector().fit(X, y)
    selector.cross_validate(X[["c", "b", "a"]], y)
    losses = [selector.explain()[name].loss for name in "ab"]
    assert losses == pytest.approx([4 / 6, 1 / 6], abs=0.06)


def test_scoring_needs_what_was_fitted():
    X = np.random.default_rng(0).normal(size=(400, 3))
    y = X[:, 0] + X[:, 1]
    selector = Selector().fit(X, y, groups=np.arange(400) // 4)
    with pytest.raises(ValueError, match="fitted with groups"):
        selector.cross_validate(X, y)
    with pytest.raises(ValueError, match="not of the kind that was fitted"):
        selector.cross_validate(X, y > 0, groups=np.arange(400) // 4)


def test_a_rare_label_that_is_the_whole_effect_is_shown():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"line": rng.choice(list("abc"), 2000), "heat": rng.normal(size=2000)})
    X.loc[:11, "line"] = "worn"
    selector = Selector().fit(X, 5 * (X.line == "worn") + X.heat + rng.normal(size=2000))
    assert "worn" in selector.explain()["line"].effect


def test_the_plot_shows_the_extremes_of_many_labels():
    rng = np.random.default_rng(0)
    shop = rng.integers(30, size=3000)
    X = pd.DataFrame({"shop": [f"s{i}" for i in shop]})
    (axes,) = Selector().fit(X, shop + rng.normal(0, 2, 3000)).plot().axes
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert (len(labels), labels[0], labels[-1]) == (12, "s0", "s29")
    assert axes.get_xlabel() == "shop (the extremes of 30)"
