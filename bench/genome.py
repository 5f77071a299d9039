"""All pairs of SNPs in a .bed file: `fsee sweep` beside PLINK 1.9's `--fast-epistasis`."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.measure import print_table
from bench.problems import write_study

PLINK = "plink1.9"
HEADER = "Program", "Threads", "Seconds", "Pairs a second", "Peak MB", "The planted pair"


def _run(output: Path, *command: object) -> tuple[float, float]:
    """Its wall seconds and peak megabytes."""
    start = time.perf_counter()
    with output.open("w") as file:
        child = subprocess.Popen(list(map(str, command)), stdout=file)
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed: {output.read_text()[-500:]}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def _with_fsee(bed: Path, threads: int) -> tuple[tuple[float, float], list[str]]:
    program, output = Path(sys.executable).with_name("fsee"), bed.with_suffix(".json")
    covariates = "--covar", bed.with_suffix(".cov")
    cost = _run(output, program, "sweep", bed, *covariates, "--jobs", threads, "--json")
    return cost, json.loads(output.read_text())["sets"][0]["features"]


def _with_plink(bed: Path, *test: str) -> tuple[tuple[float, float], list[str]]:
    stem = bed.with_suffix("")
    cost = _run(
        bed.with_suffix(".txt"),
        *(PLINK, "--bfile", stem, "--out", stem, "--threads", 1, "--epi1", 1e-6),
        *("--fast-epistasis", *test),
    )
    header, *rows = map(str.split, bed.with_suffix(".epi.cc").read_text().splitlines())
    pairs = [dict(zip(header, row, strict=True)) for row in rows]
    best = max(pairs, key=lambda pair: float(pair["STAT"]), default=None)
    return cost, [best["SNP1"], best["SNP2"]] if best else []


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.genome", description=__doc__)
    parser.add_argument("--snps", type=int, default=10_000)
    parser.add_argument("--people", type=int, default=4000)
    parser.add_argument("--missing", type=float, default=0, help="the share of unknown genotypes")
    parser.add_argument("--no-plink", action="store_true")
    options = parser.parse_args()
    if not (options.no_plink or shutil.which(PLINK)):
        parser.error(f"install Debian's {PLINK}, or give --no-plink.")
    with tempfile.TemporaryDirectory() as folder:
        bed = Path(folder, "study.bed")
        planted = write_study(bed, options.people, options.snps, options.missing)
        runs = [("fsee", n, _with_fsee(bed, n)) for n in (1, 2)]
        if not options.no_plink:
            runs.append(("PLINK", 1, _with_plink(bed)))
            runs.append(("PLINK, `boost`", 1, _with_plink(bed, "boost")))
    pairs = math.comb(options.snps, 2)
    rows = (
        (name, threads, f"{seconds:.1f}", f"{pairs / seconds:.1e}", f"{peak:,.0f}",
         "first" if best == planted else "missed")
        for name, threads, ((seconds, peak), best) in runs
    )  # fmt: skip
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
