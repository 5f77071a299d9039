import json
from urllib.error import URLError

import numpy as np
import pytest

from fsee._cli import main

SMALL = ["--clauses", "20", "--epochs", "3", "--jobs", "1", "--json"]


@pytest.fixture
def reproduce(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(name, *options):
        main(["reproduce", name, *options, *SMALL])
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        return json.loads(capsys.readouterr().out)["variants"]

    return call


def stripes(count):
    """Images in which digit d is a bright stripe at height d."""
    y = np.arange(count) % 10
    return (np.arange(784) // 79 == y[:, None]) * np.uint8(200) + np.uint8(20), y


def test_the_toy_network_reports_both_machines(reproduce):
    variants = reproduce("toy-network")
    assert list(variants) == ["without CS-IA", "with CS-IA"]
    for variant in variants.values():
        assert 0.8 < variant["accuracy"] < 0.9053
        assert 0 < sum(variant["clauses"].values()) <= 40


def test_mnist_is_the_same_from_pixels_bits_and_openml(reproduce, monkeypatch):
    x, y = stripes(300)
    forms = (x, x.reshape(-1, 28, 28) / 255, np.packbits(x > 100, axis=1))
    results = []
    for form in forms:
        np.savez("data", x_train=form[:250], y_train=y[:250], x_test=form[250:], y_test=y[250:])
        results.append(reproduce("mnist", "--data", "data.npz"))

    def without_pandas(*_, parser="auto", **__):
        assert parser == "liac-arff"
        return x, y.astype(str)

    monkeypatch.setattr("sklearn.datasets.fetch_openml", without_pandas)
    monkeypatch.setattr("fsee._experiments.mnist._TRAINING_IMAGES", 250)
    assert results == [reproduce("mnist")] * len(forms)
    assert results[0]["neither"]["accuracy"] > 0.8
    assert results[0]["both"]["literals"] <= 8


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mnist", "give it with --data"),
        ("mnist --data absent.npz", "does not exist"),
        ("mnist --data text.npz", "not an .npz file"),
        ("mnist --data half.npz", "x_test"),
        ("mnist --data narrow.npz", "784 pixels"),
        ("mnist --data letters.npz", "y_test must be"),
        ("toy-network --steps 5", "--steps does not apply"),
    ],
)
def test_bad_input_is_named(reproduce, tmp_path, monkeypatch, capsys, line, cause):
    def offline(*_, **__):
        raise URLError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_openml", offline)
    x, y = stripes(10)
    (tmp_path / "text.npz").write_text("pixels")
    np.savez("half", x_train=x, y_train=y)
    np.savez("narrow", x_train=x[:, :50], y_train=y, x_test=x, y_test=y)
    np.savez("letters", x_train=x, y_train=y, x_test=x, y_test=y + 10)
    with pytest.raises(SystemExit, match="2"):
        reproduce(*line.split())
    assert cause in capsys.readouterr().err
