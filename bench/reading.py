"""Reading a file into columns, beside pandas on the same file: python bench/reading.py [--wide]

Each reading runs in a process of its own, after its imports. The least of three is printed.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

SHAPES = [
    (1_000_000, 50, "reals"),
    (1_000_000, 50, "genotypes"),
    (2000, 1000, "reals"),
    (2000, 20_000, "genotypes"),
]
WIDE = [(2000, 50_000, "genotypes"), (2000, 100_000, "genotypes"), (2000, 200_000, "genotypes")]


def write(folder, rows, width, kind):
    import pyarrow as pa
    from pyarrow import csv, parquet

    rng, names = np.random.default_rng(0), [f"c{i}" for i in range(width)]
    if kind == "reals":
        columns = rng.normal(size=(width, rows)).round(5)
    else:
        columns = rng.integers(3, size=(width, rows), dtype=np.uint8)
    table = pa.table(list(columns), names)
    parquet.write_table(table, folder / "t.parquet")
    csv.write_csv(table, folder / "t.csv")


def read(reader, name):
    path = Path(name)
    if reader == "fsee":
        import pyarrow.parquet

        from fsee._cli.reading import read_columns
        from fsee._read.files import ReadOptions

        work = partial(read_columns, path, ReadOptions(), {})
    else:
        import pandas as pd
        import pyarrow.dataset  # noqa: F401
        from pyarrow import csv

        readers = {"pandas.csv": pd.read_csv, "pandas.parquet": pd.read_parquet}
        work = partial(readers.get(reader + path.suffix, csv.read_csv), path)
    start, busy = time.perf_counter(), time.process_time()
    work()
    seconds = [time.perf_counter() - start, time.process_time() - busy]
    print(json.dumps([*seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20]))


def in_a_process(*arguments):
    return subprocess.check_output([sys.executable, __file__, "--part", *map(str, arguments)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wide", action="store_true", help="up to 200,000 columns, fsee alone")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--part", nargs="+", help=argparse.SUPPRESS)
    given = parser.parse_args()
    match given.part:
        case ["write", folder, rows, width, kind]:
            return write(Path(folder), int(rows), int(width), kind)
        case [reader, name]:
            return read(reader, name)
    for rows, width, kind in WIDE if given.wide else SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            in_a_process("write", folder, rows, width, kind)
            for suffix, peers in (("csv", ["pandas", "pyarrow"]), ("parquet", ["pandas"])):
                results = []
                for reader in ["fsee"] if given.wide else ["fsee", *peers]:
                    runs = [
                        in_a_process(reader, f"{folder}/t.{suffix}") for _ in range(given.rounds)
                    ]
                    wall, busy, memory = np.min(list(map(json.loads, runs)), axis=0)
                    results.append(f"{reader} {wall:.2f} s, {busy:.2f} s of CPU, {memory:.2f} GB")
                print(f"{rows:,} x {width:,} {kind}, {suffix}: {'; '.join(results)}", flush=True)


if __name__ == "__main__":
    main()
