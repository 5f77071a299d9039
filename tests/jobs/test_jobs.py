import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import dask
import gymnasium as gym
import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.model_selection import GridSearchCV

import fsee
from fsee._cli import main
from fsee._jobs import run_jobs

AGENTS = {"q": fsee.agents.QLearning, "fsee": partial(fsee.FSEE, m=3)}
ENVS = {"lake": "FrozenLake-v1", "small": lambda: gym.make("FrozenLake-v1", desc=["SF", "FG"])}


@pytest.fixture(scope="module")
def cluster():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        LocalCluster(
            host="127.0.0.1",
            processes=True,
            dashboard_address="127.0.0.1:0",
            n_workers=2,
            threads_per_worker=1,
        ) as local,
    ):
        yield local.scheduler_address


@pytest.fixture(params=["processes", "cluster"])
def place(request):
    if request.param == "cluster":
        return {"cluster": request.getfixturevalue("cluster")}
    return {"n_jobs": 2}


def table(seed=0):
    rng = np.random.default_rng(seed)
    X = rng.integers([2, 3, 2, 40, 2, 2, 5, 2, 2], size=(400, 9))
    X[:, 8] = X[:, 2]  # makes ties
    return X, X[:, 2] ^ X[:, 5] ^ (rng.random(400) < 0.1)


def contents(result):
    return {name: np.asarray(value).tolist() for name, value in vars(result).items()}


def stamps(folder):
    return {path: path.stat().st_ino for path in folder.iterdir()}


def test_an_experiment_equals_plain_training(place, tmp_path):
    runs = fsee.run_experiment(AGENTS, ENVS, [3, 4], 60, cache=tmp_path, **place)
    assert list(runs) == [(agent, env, seed) for agent in AGENTS for env in ENVS for seed in (3, 4)]
    for (name, world, seed), history in runs.items():
        env = gym.make(ENVS[world]) if world == "lake" else ENVS[world]()
        agent = AGENTS[name](env.observation_space, env.action_space, seed=seed)
        expected = fsee.train(agent, env, 60, seed)
        assert history.rewards.tolist() == expected.rewards.tolist()
        assert history.episode_ends.tolist() == expected.episode_ends.tolist()
        assert history.selections == expected.selections
    before = stamps(tmp_path)
    fsee.run_experiment(AGENTS, ENVS, [3, 4, 5], 60, cache=tmp_path, n_jobs=1)
    assert before.items() < stamps(tmp_path).items()
    assert len(stamps(tmp_path)) == 12


@pytest.mark.parametrize("rank_by", ["significance", "statistic"])
@pytest.mark.parametrize("given", [(), (1,)])
@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_shards_give_the_unsharded_sweep(order, given, rank_by):
    sweep = partial(fsee.sweep, *table(), order, top=4, given=given, rank_by=rank_by)
    for shards in (1, 3, 1000):
        assert contents(sweep(shards=shards)) == contents(sweep())


def test_a_sweep_is_the_same_anywhere(place):
    sweep = partial(fsee.sweep, *table(), 3)
    assert contents(sweep(shards=4, **place)) == contents(sweep())


def test_what_jobs_share_reaches_each_worker_once(place):
    class Counted:
        def __getstate__(self):
            return True

        def __setstate__(self, _):
            os.copies = getattr(os, "copies", 0) + 1

    assert run_jobs([lambda _: os.copies] * 12, shared=Counted(), **place) == [1] * 12


def test_other_data_or_settings_are_not_served_from_the_cache(tmp_path):
    for count, (seed, top) in enumerate([(0, 3), (1, 3), (1, 9)], 1):
        sweep = partial(fsee.sweep, *table(seed), 2, top=top)
        for _ in range(2):
            assert contents(sweep(shards=2, cache=tmp_path)) == contents(sweep())
            assert len(stamps(tmp_path)) == 2 * count


def test_only_damaged_files_are_recomputed(tmp_path):
    run = partial(run_jobs, [partial(pow, 2, n) for n in range(4)], n_jobs=1, cache=tmp_path)
    run()
    cut, swapped, foreign, intact = before = stamps(tmp_path)
    whole = {path: path.read_bytes() for path in before}
    cut.write_bytes(whole[cut][:-30])
    swapped.write_bytes(whole[intact])
    fsee.save([1], foreign)
    assert run() == [1, 2, 4, 8]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == whole
    assert intact.stat().st_ino == before[intact]


def test_a_scripts_own_code_is_part_of_the_key(tmp_path):
    script = """
from fsee._jobs import run_jobs
class Job:
    def __call__(self):
        print("ran")
        return {}
print(run_jobs([lambda: Job()()], n_jobs=1, cache="kept"))
"""
    printed = [
        subprocess.check_output([sys.executable, "-c", script.format(n)], cwd=tmp_path).split()
        for n in (1, 1, 2)
    ]
    assert printed == [[b"ran", b"[1]"], [b"[1]"], [b"ran", b"[2]"]]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_id_may_name_the_module_that_registers_it(n_jobs, tmp_path, monkeypatch):
    (tmp_path / f"lakes{n_jobs}.py").write_text(
        "import gymnasium as gym\n"
        f"gym.register('Pond{n_jobs}-v0', gym.spec('FrozenLake-v1').entry_point,"
        "max_episode_steps=1)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    envs = {"pond": f"lakes{n_jobs}:Pond{n_jobs}-v0"}
    runs = fsee.run_experiment(AGENTS, envs, [0], 3, n_jobs=n_jobs)
    assert runs["q", "pond", 0].episode_ends.tolist() == [1, 2, 3]


def test_work_before_a_failure_is_kept(tmp_path):
    jobs = [partial(divmod, 6, n) for n in (3, 2, 0)]
    with pytest.raises(ZeroDivisionError):
        run_jobs(jobs, n_jobs=1, cache=tmp_path)
    assert sorted(fsee.load(path)["result"] for path in tmp_path.iterdir()) == [(2, 0), (3, 0)]


def test_a_jobs_error_reaches_the_caller(place):
    with pytest.raises(ZeroDivisionError):
        run_jobs([partial(divmod, 6, n) for n in range(9)], **place)


def test_a_failure_among_many_waiting_jobs_stops_the_pool_cleanly():
    with pytest.raises(ZeroDivisionError):
        run_jobs([partial(divmod, 6, n) for n in range(-20, 2000)], n_jobs=2)


def test_a_failure_does_not_wait_for_running_jobs_and_prints_nothing(capfd):
    jobs = [partial(divmod, 6, 0), *[partial(time.sleep, 3600)] * 50]
    with pytest.raises(ZeroDivisionError):
        run_jobs(jobs, n_jobs=2)
    assert capfd.readouterr().err == ""


def test_a_killed_worker_loses_nothing(place, tmp_path):
    def job(number, data):
        if number == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return int(data[number])

    data = np.arange(5000)
    assert run_jobs([partial(job, n, data) for n in range(8)], **place) == list(range(8))
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("line", ["toggle --steps 30", "toy-search --epochs 2"])
def test_reproduce_is_the_same_on_a_cluster_and_from_the_cache(
    line, cluster, tmp_path, monkeypatch, capsys
):
    def result(options):
        main(f"reproduce {line} --runs 2 --jobs 1 --json --output figure.svg {options}".split())
        return json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    remote, kept = result(f"--cluster {cluster} --cache kept"), stamps(tmp_path / "kept")
    assert remote == result("") == result("--cache kept")
    assert stamps(tmp_path / "kept") == kept != {}


def test_the_sweep_command_is_the_same_on_a_cluster(cluster, tmp_path, capsys):
    codes = np.random.default_rng(0).integers(3, size=(300, 12))
    np.savetxt(tmp_path / "t.csv", codes, "%d", ",", header=",".join("abcdefghijky"), comments="")
    results = []
    for options in ([], ["--cluster", cluster]):
        main(["sweep", str(tmp_path / "t.csv"), "--target=y", "--order=3", "--json", *options])
        results.append(json.loads(capsys.readouterr().out))
    assert results[0] == results[1]


def test_every_setting_of_the_search_is_valid(tmp_path, capsys):
    line = "reproduce toy-search --runs 30 --clauses 2 --epochs 1 --jobs 1 --json --output"
    main([*line.split(), str(tmp_path / "figure.svg")])
    trials = json.loads(capsys.readouterr().out)["trials"]
    assert max(trial["N"] for trial in trials) == 2**13
    assert trials[0]["accuracy"] > trials[-1]["accuracy"]


@pytest.mark.filterwarnings("ignore:`apply_async` is deprecated")  # within joblib 1.5.0
def test_a_grid_search_is_the_same_on_a_cluster(cluster):
    machine = fsee.TsetlinClassifier(10, n_epochs=2, random_state=0)
    search = GridSearchCV(machine, {"threshold": [5, 20]}, cv=2, refit=False)
    serial = search.fit(*table()).cv_results_["mean_test_score"].tolist()
    with Client(cluster), joblib.parallel_config("dask", n_jobs=-1):
        assert search.fit(*table()).cv_results_["mean_test_score"].tolist() == serial


def test_a_job_that_kills_every_worker_is_given_up(place):
    with pytest.raises(ChildProcessError, match="died"):
        run_jobs([partial(os._exit, 1)], **place)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"agents": [fsee.FSEE]}, "dict by name"),
        ({"agents": {"a": "FSEE"}}, "class or a function"),
        ({"envs": {"e": "Absent-v0"}}, "Absent"),
        ({"envs": {"e": "absent:FrozenLake-v1"}}, "No module named 'absent'"),
        ({"envs": {"e": 3}}, "id or a function"),
        ({"seeds": 3}, "list the seeds"),
        ({"seeds": [-1]}, "each seed"),
        ({"cluster": 8786}, "must be an address"),
        ({"cache": __file__}, "cache folder"),
    ],
)
def test_bad_input_is_named(change, cause):
    settings = {"agents": AGENTS, "envs": ENVS, "seeds": [0], "steps": 5, "n_jobs": 1}
    with pytest.raises((TypeError, ValueError, OSError), match=cause):
        fsee.run_experiment(**settings | change)


def test_a_missing_dask_is_named(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"fsee\[dask\]"):
        run_jobs([int], cluster=cluster)
