"""Runs a function in a process of its own, so that it has its own peak memory and environment."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def in_worker(function, data=None, python=sys.executable, **settings):
    """Calls `function(**data, **settings)`. Returns its dictionary's items, and `megabytes`."""
    module = sys.modules[function.__module__].__spec__.name
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.savez(folder / "data.npz", **(data or {}))
        (folder / "call.json").write_text(json.dumps([module, function.__name__, settings]))
        done = subprocess.run(
            [python, "-m", __spec__.name, folder],
            cwd=ROOT,
            env=os.environ | ONE_THREAD,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"{done.stderr}{function.__name__} ended with status {done.returncode}.")
        return SimpleNamespace(**json.loads((folder / "result.json").read_text()))


def timed(work, repeats=1, clock=time.perf_counter):
    """The median seconds of `work()`, and its last result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return statistics.median(times), result


def print_table(header, rows):
    """Prints Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def add_common_options(parser, parts):
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts), help="the parts")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")


def _peak_megabytes():
    # Not ru_maxrss, which a process inherits from its parent.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def _work(folder):
    module, name, settings = json.loads((folder / "call.json").read_text())
    function = getattr(importlib.import_module(module), name)
    result = function(**np.load(folder / "data.npz"), **settings)
    (folder / "result.json").write_text(json.dumps(result | {"megabytes": _peak_megabytes()}))


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
