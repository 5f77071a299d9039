import contextlib
import hashlib
import io
import json
import os
import pickle
import random
import warnings
import zipfile

import numpy as np
import pytest

import fsee
from fsee._saved import archive
from saved.make import EXAMPLES, behaviour, machine

ROUNDS = int(os.environ.get("FSEE_FUZZ_ROUNDS", "40"))
ODD = [None, True, -1, 0, 1, 2, 3, 17, 65_536, 2**31 - 1, 2**64, 0.5, 1e308, "", "x", [], [[]], {}]
ODD += [{"float": "nan"}, {"tuple": []}, {"dict": []}, {"array": 0}]


def parts_of(obj):
    fsee.save(obj, file := io.BytesIO())
    with zipfile.ZipFile(file) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def packed(parts, repair=True, **manifest):
    if repair:
        digests = {n: hashlib.sha256(p).hexdigest() for n, p in parts.items() if n != "fsee.json"}
        manifest = {"format": "fsee", "version": archive.VERSION, "sha256": digests} | manifest
        parts = parts | {"fsee.json": json.dumps(manifest)}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
    return file


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def test_a_cut_or_flipped_file_is_refused_or_unchanged():
    fsee.save(["text", np.arange(3)], file := io.BytesIO())
    whole = file.getvalue()
    for at in range(len(whole)):
        with pytest.raises(ValueError, match="Cannot load"):
            fsee.load(io.BytesIO(whole[:at]))
        flipped = whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]
        with contextlib.suppress(ValueError):  # zip has bytes that mean nothing, such as dates
            assert repr(fsee.load(io.BytesIO(flipped))) == "['text', array([0, 1, 2])]"


def test_each_fault_is_named():
    parts = parts_of(np.arange(3))
    huge = parts["arrays/0.npy"].replace(b"(3,), }" + b" " * 14, b"(300000000000000,), }")
    state = parts_of(np.random.RandomState(0))
    far = state["state.json"].replace(b",624,", b",99999999,")
    for file, cause in [
        (io.BytesIO(pickle.dumps([1])), "not written by fsee.save"),
        (packed({"other.txt": b""}, repair=False), "not written by fsee.save"),
        (packed(parts, version=99), "version 99.*upgrade fsee"),
        (packed(parts | {"arrays/0.npy": npy(np.arange(4))}, repair=False), "fails its checksum"),
        (packed(parts | {"extra": b""}, repair=False), "altered"),
        (packed(parts | {"arrays/0.npy": npy(np.array([len], object))}), "holds object values"),
        (packed(parts | {"arrays/0.npy": huge}), "does not match its shape"),
        (packed(parts | {"state.json": b'{"object":["os.system",{}]}'}), "no type 'os.system'"),
        (packed(parts | {"state.json": b'[{"array":0},{"array":0}]'}), "malformed"),
        (packed(parts | {"state.json": b"[" * 100_000}), "damaged"),
        (packed(state | {"state.json": far}), "random state is out of range"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fsee.load(file)


def test_sizes_past_the_limit_are_refused_both_ways(monkeypatch):
    file = packed(parts_of(np.zeros(1000)))
    monkeypatch.setattr(archive, "MAX_BYTES", 5000)
    with pytest.raises(ValueError, match="past the limit"):
        fsee.load(file)
    with pytest.raises(ValueError, match="past the limit"):
        fsee.save(np.zeros(1000), io.BytesIO())


def test_an_interrupted_save_keeps_the_old_file(tmp_path, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    fsee.save("old", path := tmp_path / "file")
    monkeypatch.setattr(archive.npy, "write_array", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fsee.save(machine(), path)
    assert (fsee.load(path), list(tmp_path.iterdir())) == ("old", [path])


def test_a_save_keeps_links_and_permissions(tmp_path):
    fsee.save("old", path := tmp_path / "file")
    path.chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    fsee.save("new", tmp_path / "link")
    assert (fsee.load(path), path.stat().st_mode & 0o777) == ("new", 0o600)


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        if isinstance(node[key], list | dict):
            yield from places(node[key])


def mutated(parts, rng):
    arrays = [name for name in parts if name.endswith(".npy")]
    if arrays and rng.random() < 0.35:
        array = np.load(io.BytesIO(parts[name := rng.choice(arrays)]))
        if array.size and rng.random() < 0.7:
            array.reshape(-1).view(np.uint8)[rng.randrange(array.nbytes)] = rng.choice([1, 9, 255])
        else:
            flat = array.ravel()
            array = rng.choice([flat, flat[:0], array[1:], array.T, array[None], np.tile(array, 2)])
        return parts | {name: npy(array)}
    state = json.loads(parts["state.json"])
    everywhere = list(places(state))
    if rng.random() < 0.5:  # a plausible number gets furthest
        node, key = rng.choice([(n, k) for n, k in everywhere if type(n[k]) is int])
        node[key] = rng.choice([node[key] - 1, node[key] + 1, -1, 0, 2**31 - 1])
    else:
        node, key = rng.choice(everywhere)
        if rng.random() < 0.3:
            del node[key]
        else:
            node[key] = rng.choice(ODD)
    return parts | {"state.json": json.dumps(state).encode()}


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "Explanation"])
def test_forged_state_is_refused_or_harmless(name):
    """With checksums repaired, nonsense may load. Using it may raise, but must not crash."""
    parts, rng, refusals = parts_of(EXAMPLES[name]()), random.Random(name), []
    for _ in range(ROUNDS):
        try:
            obj = fsee.load(packed(mutated(parts, rng)))
        except ValueError as error:
            refusals.append(str(error))
            continue
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            behaviour(obj)
            if isinstance(obj, fsee.agents.Agent):
                fsee.train(obj, machine().to_env(), 25)
                obj.explain()
    assert refusals
    assert all(text.startswith("Cannot load") and "\n" not in text for text in refusals)
