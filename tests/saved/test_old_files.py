import json
from pathlib import Path

import fsee
from fsee._io import registry
from saved import make


def test_every_file_ever_written_behaves_as_recorded(tmp_path):
    make.write(tmp_path)
    paths = [*Path(__file__).parent.glob("v*/*.fsee"), *tmp_path.glob("*.fsee")]
    for path in paths:
        loaded = fsee.load(path)
        assert type(loaded).__name__ == path.stem
        assert make.behaviour(loaded) == json.loads(path.with_suffix(".json").read_text()), path


def test_the_examples_hold_every_type(monkeypatch, tmp_path):
    seen, take_apart = set(), registry.take_apart
    monkeypatch.setattr(
        registry, "take_apart", lambda name, obj: seen.add(name) or take_apart(name, obj)
    )
    make.write(tmp_path)
    assert seen == set(registry.TYPES)


def test_names_and_fields_are_kept_for_good():
    """A new field needs a default, so that older files open. None may be renamed or removed."""
    lines = Path(__file__).with_name("fields.txt").read_text().splitlines()
    pinned = {name: fields for name, *fields in map(str.split, lines)}
    assert {name: list(registry.fields_of(name)) for name in registry.TYPES} == pinned
