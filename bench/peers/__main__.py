"""Installs the peers, runs each beside fsee on the same data, and prints Markdown tables."""

import argparse
import itertools
from pathlib import Path

from bench.measure import ROOT, add_common_options, print_table
from bench.peers import boundaries, planning, race, rules, sweeps, tables, tsetlin

RACES = {"sweeps": sweeps.rows, "tsetlin": tsetlin.rows, "planning": planning.rows}


def _table(text: str) -> tuple[Path, str]:
    path, _, target = text.rpartition(":")
    if not (path and target):
        raise argparse.ArgumentTypeError(f"{text} is not PATH:TARGET.")
    return Path(path), target


def main():
    parser = argparse.ArgumentParser("python -m bench.peers", description=__doc__)
    add_common_options(parser, [*RACES, "boundaries", "rules"])
    add = parser.add_argument
    add("--envs", type=Path, default=ROOT / "build/peers", help="where the peers are installed")
    add("--mnist", type=Path, help="an .npz file of packed bits, for the tsetlin part")
    add("--networks", type=Path, nargs="+", default=[], help=".bif files, for the boundaries part")
    add("--targets", type=int, default=2, help="targets drawn from each network")
    add(
        "--tables",
        type=_table,
        nargs="+",
        default=[],
        metavar="PATH:TARGET",
        help="CSV files, for the boundaries and rules parts",
    )
    add(
        "--selectors",
        nargs="+",
        choices=boundaries.NAMES,
        help="Boruta runs only if named, or with --full",
    )
    add("--problems", nargs="+", default=[""], help="how the titles of the problems to run begin")
    add("--rounds", type=int, default=3, help="the turns of each side in a race")
    add("--full", action="store_true", help="no shortcuts for the slow peers")
    options = parser.parse_args()
    if "tsetlin" in options.only and not options.mnist:
        parser.error("the tsetlin part needs --mnist; --only chooses other parts.")
    for path in filter(None, [options.mnist, *options.networks, *dict(options.tables)]):
        if not path.is_file():
            parser.error(f"{path} is not a file.")
    for path, target in options.tables:
        if target not in tables.read_csv(path):
            parser.error(f"{path} has no column {target}.")
    if min(options.rounds, options.targets) < 1:
        parser.error("--rounds and --targets must be at least 1.")
    if not options.selectors:
        options.selectors = [name for name in boundaries.NAMES if options.full or name != "Boruta"]
    if options.quick:
        options.rounds = options.targets = 1

    if races := [rows(options) for part, rows in RACES.items() if part in options.only]:
        print_table(race.HEADER, itertools.chain(*races))
    if "boundaries" in options.only:
        boundaries.print_tables(options)
    if "rules" in options.only:
        rules.print_tables(options)


if __name__ == "__main__":
    main()
