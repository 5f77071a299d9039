"""`fsee sweep`: the sets of columns that interact."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee import _core
from fsee._cli import options
from fsee._cli.options import Jobs, Json, Report
from fsee._cli.output import Output, finish, require_outputs, tell, write_text
from fsee._cli.sweep_genotypes import PlinkOptions, read_genotypes
from fsee._cli.sweep_input import read_table
from fsee._interactions.search import find_interactions
from fsee._jobs.sweeps import WORK_A_SHARD, Screened, Walk, count_subsets
from fsee._phrases import sets_of
from fsee._read.files import ReadOptions
from fsee._read.files.plink import refuse_other_genotypes
from fsee._report.interactions import FindingsText
from fsee._settings import threads
from fsee._tables.watching import duration_of, progress_of

_MOST_LISTED = 10_000


def _share(text: str, most: float) -> Any:
    return typer.Option(min=0, max=most, metavar="SHARE", help=text)


@options.chooses_columns
def sweep(
    file: Annotated[Path, typer.Argument(help="A table, or a PLINK .bed file.")],
    *,
    target: Annotated[
        str | None, options.column("The column to explain, of the table or of --pheno.")
    ] = None,
    order: Annotated[int, options.count("The columns in each set.", max=_core.MAX_ORDER)] = 2,
    top: Annotated[
        int, options.count("The sets to list, if fewer are significant.", max=_MOST_LISTED)
    ] = 10,
    covariate: Annotated[
        options.Repeated,
        options.column("Allow for a column of the table or of --covar. Repeatable."),
    ] = None,
    given: Annotated[
        options.Repeated, options.column("Test within each value of a column. Repeatable.")
    ] = None,
    pheno: Annotated[Path | None, options.path("For .bed: phenotypes, by FID and IID.")] = None,
    covar: Annotated[Path | None, options.path("For .bed: covariates, by FID and IID.")] = None,
    maf: Annotated[float | None, _share("For .bed: the least minor allele frequency.", 0.5)] = None,
    geno: Annotated[float | None, _share("For .bed: the most missing calls of a SNP.", 1)] = None,
    group: options.Group = None,
    time: options.Time = None,
    independent: options.Independent = False,
    bins: options.Bins = 3,
    jobs: Jobs = -1,
    cluster: options.Cluster = None,
    cache: options.Cache = None,
    output: Annotated[Path | None, options.path("Write the results here.", "FILE.tsv")] = None,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Test every set of --order columns for an interaction in the target."""
    is_bed, plink = file.suffix.lower() == ".bed", PlinkOptions(pheno, covar, maf, geno)
    beside = [file.with_suffix(end) for end in (".bim", ".fam") if is_bed]
    require_outputs(
        {"--output": output, "--report": report, "--cache": cache}, file, pheno, covar, *beside
    )
    refuse_other_genotypes(file)
    workers = threads(jobs)
    if is_bed:
        if reading != ReadOptions(ignore=reading.ignore) or group or time or independent:
            raise ValueError(
                "A .bed file takes no --categorical, --group, --time, --independent or option "
                "for reading text."
            )
        data = read_genotypes(file, plink, target, given, covariate, reading.ignore, bins, workers)
    elif plink != PlinkOptions():
        raise ValueError(
            "--pheno, --covar, --maf and --geno are for a .bed file. For a table, give --target "
            "and --covariate."
        )
    elif target is None:
        raise ValueError(
            "--target must name the column to explain. For PLINK, give the uncompressed .bed file."
        )
    else:
        roles = {"target": target, "group": group, "time": time}
        data = read_table(file, reading, roles, given, covariate, bins, independent)
    if (free := len(data.study.features)) < order:
        raise ValueError(f"--order is {order}, but there are only {free:,} columns to search.")
    count_subsets(free, order)  # refuses a search with too many sets

    watch, is_local = _core.Watch(None), cluster is None and cache is None
    run = (
        partial(Walk.whole, watch=watch) if is_local else partial(_in_shards, order, cluster, cache)
    )
    with progress_of(watch, workers, "Fitting the null model") if is_local else nullcontext():
        findings = find_interactions(data.study, order, top, bins, workers, run)
    text = FindingsText(findings, data.study, data.labels_of)
    written = Output(output, lambda path: write_text(path, text.tsv()), [f"Wrote {output}"])
    finish(as_json, data.summary | text.summary(), text.document(file, data.lines), report, written)


def _in_shards(order: int, cluster: str | None, cache: Path | None, walk: Walk) -> Screened:
    if walk.order < order and walk.work() < WORK_A_SHARD:
        return walk.whole()
    tell(f"Searching {sets_of(walk.order)}: about {duration_of(walk.work())} of one core's time.")
    return walk.in_shards(None, n_jobs=1, cluster=cluster, cache=cache, verbose=True)
