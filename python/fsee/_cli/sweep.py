"""`fsee sweep`: the sets of columns that tell most about a target."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee import _core
from fsee._cli import options
from fsee._cli.options import Jobs, Json, Report
from fsee._cli.output import finish, require_outputs, tell
from fsee._cli.sweep_input import PHENOTYPE, read_genotypes, read_table
from fsee._jobs.interactions import Ranking, rank_interactions
from fsee._jobs.sweeps import WORK_A_SHARD, Ranked, Sweep, count_subsets
from fsee._phrases import listed, sets_of
from fsee._read.files import ReadOptions
from fsee._report.commands import sweep_document
from fsee._report.interactions import RankingText
from fsee._settings import threads
from fsee._tables.watching import duration_of, progress_of

_MOST_LISTED = 10_000


@options.chooses_columns
def sweep(
    file: Annotated[Path, typer.Argument(help="A table, or a PLINK .bed file.")],
    *,
    target: Annotated[str | None, options.column("The column to explain; not for .bed.")] = None,
    order: Annotated[int, options.count("The columns in each set.", max=_core.MAX_ORDER)] = 2,
    top: Annotated[int, options.count("The sets to list.", max=_MOST_LISTED)] = 10,
    given: Annotated[options.Repeated, options.column("Hold a column fixed. Repeatable.")] = None,
    bins: options.Bins = 3,
    jobs: Jobs = -1,
    cluster: options.Cluster = None,
    cache: options.Cache = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Rank every set of --order columns by how much it tells about the target."""
    require_outputs({"--report": report, "--cache": cache}, file)
    workers = threads(jobs)
    if file.suffix.lower() == ".bed":
        has_options = reading != ReadOptions(ignore=reading.ignore)
        if has_options or (target or PHENOTYPE).lower() != PHENOTYPE:
            raise ValueError(
                "A .bed file takes no --target, --categorical or option for reading text. Its "
                "target is the phenotype in its .fam file."
            )
        data = read_genotypes(file, given, reading.ignore, bins)
    elif target is None:
        raise ValueError(
            "--target must name the column to explain. For PLINK, give the uncompressed .bed file."
        )
    else:
        data = read_table(file, reading, target, given, bins)
    if (free := len(data.names) - len(data.given)) < order:
        raise ValueError(f"--order is {order}, but there are only {free:,} columns to search.")
    count_subsets(free, order)  # refuses a search with too many sets

    settings = data.outcome, data.given, order, top, "significance"
    search = Sweep(data.make_table, *settings, threads=workers)
    text = RankingText(
        _rank(search, cluster, cache), data.names, len(data.outcome), len(data.classes)
    )
    fixed = text.named(data.given)
    read = [*data.lines, f"Held fixed: {listed(fixed, 10)}"] if fixed else data.lines
    document = sweep_document(file, text, partial(data.cells_of, search.table), data.classes, read)
    finish(as_json, {**data.summary, "given": fixed, **text.summary()}, document, report)


def _rank(search: Sweep, cluster: str | None, cache: Path | None) -> Ranking:
    """Runs the sweep in this process, or in shards if there is a cluster or a cache."""
    if cluster is None and cache is None:
        with progress_of(watch := _core.Watch(None), search.threads, "Starting"):
            return rank_interactions(search, lambda part: part.whole(watch))
    duration = duration_of(search.work())
    tell(f"Searching {sets_of(search.order)}: about {duration} of one core's time.")

    def run(part: Sweep) -> Ranked:
        if part.order < search.order and part.work() < WORK_A_SHARD:
            return part.whole()
        return part.in_shards(None, n_jobs=1, cluster=cluster, cache=cache, verbose=True)

    return rank_interactions(search, run)
