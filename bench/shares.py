"""Each kernel's share of the bare AND-and-popcount rate. Reads the JSON that bench/run prints."""

import json
import sys

from bench.measure import print_table

BARE = "bare_and_popcount"


def main():
    runs = json.load(sys.stdin)["benchmarks"]
    rates = {run["name"]: run["bits"] for run in runs if "bits" in run}
    if BARE not in rates:
        sys.exit(f"The benchmarks that ran must include {BARE}.")
    print_table(
        ("Kernel", "Bits a second", "Share"),
        ((f"`{name}`", f"{rate:.2e}", f"{rate / rates[BARE]:.0%}") for name, rate in rates.items()),
    )


if __name__ == "__main__":
    main()
