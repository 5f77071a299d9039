"""One Tsetlin machine on full MNIST: accuracy, clause length, CPU time and peak memory by epoch."""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path

from fsee._cli.options import parse_settings
from fsee._experiments import mnist


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="an .npz file, as for `fsee reproduce mnist`")
    parser.add_argument("variant", choices=mnist.variants(2, 1))
    parser.add_argument("settings", nargs="*", metavar="KEY=VALUE", help="such as max_literals=6")
    parser.add_argument("--clauses", type=int, default=2000)
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()

    settings = mnist.variants(given.clauses, given.epochs)[given.variant]
    settings = replace(settings, **parse_settings("A setting", given.settings))
    print(settings, "Epoch  Accuracy  Literals  CPU s  Peak MB", sep="\n")
    epochs = mnist.learn(*mnist.load(given.data), settings, given.seed, given.jobs)
    start = time.process_time()
    for number, (accuracy, literals) in enumerate(epochs, 1):
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KiB
        print(f"{number:5}{accuracy:10.2%}{literals:10.2f}{seconds:7.0f}{peak:9.0f}", flush=True)


if __name__ == "__main__":
    main()
