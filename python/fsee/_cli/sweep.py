"""`fsee sweep`: the sets of columns that tell most about a target."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from fsee import _core
from fsee._cli import options
from fsee._cli.options import Categorical, Ignore, Jobs, Json, Report
from fsee._cli.output import Output, finish, require_outputs, tell
from fsee._cli.reading import Names, read_dataset
from fsee._encode.codes import Codes, genotype_table, table_of
from fsee._encode.dataset import Target
from fsee._jobs.sweeps import Sweep, count_subsets
from fsee._phrases import aligned, counted, listed, sets_of
from fsee._read.files import ReadOptions
from fsee._read.files.plink import PlinkSet
from fsee._report.evidence import warning_lines
from fsee._report.files import dataset_lines, dataset_summary
from fsee._report.interactions import RankedSet, Ranking
from fsee._settings import threads
from fsee._tables.watching import duration_of, progress_of

_PHENOTYPE = "phenotype"
_MOST_LISTED = 10_000


class _Input(NamedTuple):
    names: list[str]
    make_table: Callable[[int], _core.Table]
    outcome: Codes
    given: list[int]
    lines: list[str]
    summary: dict[str, Any]


@options.reads_a_file
def sweep(
    file: Annotated[Path, typer.Argument(help="A table, or a PLINK .bed file.")],
    *,
    target: Annotated[str | None, options.column("The column to explain; not for .bed.")] = None,
    order: Annotated[int, options.count("The columns in each set.", max=_core.MAX_ORDER)] = 2,
    top: Annotated[int, options.count("The sets to list.", max=_MOST_LISTED)] = 10,
    given: Annotated[options.Repeated, options.column("Hold a column fixed. Repeatable.")] = None,
    bins: options.Bins = 3,
    categorical: Categorical = None,
    ignore: Ignore = None,
    jobs: Jobs = -1,
    cluster: options.Cluster = None,
    cache: options.Cache = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Rank every set of so many columns by what it tells about the target."""
    require_outputs({"--report": report, "--cache": cache}, file)
    workers = threads(jobs)
    if file.suffix.lower() == ".bed":
        if categorical or reading != ReadOptions() or (target or _PHENOTYPE).lower() != _PHENOTYPE:
            raise ValueError(
                "A .bed file takes no --target, --categorical or option for reading text. Its "
                "target is the phenotype in its .fam file."
            )
        data = _genotypes(file, given, ignore, bins)
    elif target is None:
        raise ValueError("--target must name the column to explain.")
    else:
        data = _table(file, reading, target, given, categorical, ignore, bins)
    if (free := len(data.names) - len(data.given)) < order:
        raise ValueError(f"--order is {order}, but there are only {free:,} columns to search.")
    searched = count_subsets(free, order)

    search = Sweep(
        data.make_table, data.outcome, data.given, order, top, by_statistic=False, threads=workers
    )
    if cluster is None and cache is None:
        with progress_of(watch := _core.Watch(None), workers, "Starting"):
            found = search.whole(watch)
    else:
        tell(f"Searching {sets_of(order)}: about {duration_of(search.work())} of one core's time.")
        found = search.in_shards(None, n_jobs=1, cluster=cluster, cache=cache, verbose=True)
    sets = [
        RankedSet([data.names[f] for f in own], statistic, log_p, _weakest_log_p(search, own))
        for own, statistic, log_p in zip(*(part.tolist() for part in found), strict=True)
    ]
    ranking, fixed = Ranking(sets, order, searched), [data.names[f] for f in data.given]
    read = [*data.lines, *[f"Held fixed: {listed(fixed, 10)}"] * bool(fixed)]
    result = {**data.summary, "given": fixed, **ranking.summary(), "warnings": ranking.warnings()}

    def write_report(path: Path) -> None:
        from fsee._report.pages import sweep_page

        sweep_page(path, file, ranking, read)

    lines = [*read, "", ranking.headline(), "", *aligned(list(ranking.rows()))]
    finish(
        as_json, result, [*lines, *warning_lines(ranking.warnings())], Output(report, write_report)
    )


def _weakest_log_p(search: Sweep, features: list[int]) -> float:
    return max(_core.log_p_given_the_rest(search.table, search.outcome, search.given, features))


def _table(
    path: Path,
    reading: ReadOptions,
    target: str,
    given: Names,
    categorical: Names,
    ignore: Names,
    bins: int,
) -> _Input:
    file, data, _ = read_dataset(path, reading, {"target": target}, categorical, ignore, bins, bins)
    fixed = {part for name in given or () for part in file.find_all(name, "--given")}
    if absent := sorted(fixed - set(data.schema.names)):
        raise ValueError(
            f"Column {absent[0]!r} is the target or is left out, so cannot be --given."
        )
    columns, lines = data.schema.columns, dataset_lines(file, data)
    useless = {c.name for c in columns if c.constant or c.identifier} - fixed
    if useless:
        lines.append(f"Left out as constant or as identifiers: {listed(sorted(useless), 5)}")
    kept = [index for index, column in enumerate(columns) if column.name not in useless]
    names = [columns[index].name for index in kept]
    codes = data.codes[:, kept] if useless else data.codes
    places = [place for place, name in enumerate(names) if name in fixed]
    summary = dataset_summary(file, data)
    return _Input(names, partial(table_of, codes), data.target.codes, places, lines, summary)


def _genotypes(path: Path, given: Names, ignore: Names, bins: int) -> _Input:
    plink = PlinkSet.read(path)
    genotypes, names, people = plink.genotypes, plink.names, len(plink.phenotypes)
    for flag, own in (("--ignore", ignore), ("--given", given)):
        if unknown := sorted(set(own or ()) - set(names)):
            raise ValueError(f"{str(path)!r} has no SNP {unknown[0]!r} for {flag}.")
        if flag == "--ignore" and own:
            kept = [index for index, name in enumerate(names) if name not in own]
            genotypes, names = genotypes[kept], [names[index] for index in kept]
    if len(np.unique(plink.phenotypes[~np.isnan(plink.phenotypes)])) < 2:
        raise ValueError(f"The phenotypes in {str(path.with_suffix('.fam'))!r} do not vary.")
    y = Target.of(plink.phenotypes, people, bins)
    rows = np.flatnonzero(y.present).astype(np.uint32)
    sizes = zip(y.column.labels, np.bincount(y.codes).tolist(), strict=False)
    lines = [
        f"Read {path}: {counted(len(plink.names), 'SNP')} of {people:,} people; PLINK binary",
        "  A missing genotype is a value of its own",
        f"Target {_PHENOTYPE}: {listed([f'{count:,} with {own}' for own, count in sizes], 6)}",
        *[f"Dropped {y.dropped:,} people without a phenotype"] * bool(y.dropped),
    ]
    summary = {"file": str(path), "rows": people, "rows_without_target": y.dropped}
    places = [place for place, name in enumerate(names) if name in (given or ())]
    return _Input(
        names, partial(genotype_table, genotypes, people, rows), y.codes, places, lines, summary
    )
