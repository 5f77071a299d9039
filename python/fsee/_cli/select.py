"""`fsee select`: the Markov boundary of a column."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.options import Categorical, File, Ignore, Jobs, Json, Report, Seed, Target
from fsee._cli.output import Output, finish, require_outputs
from fsee._cli.reading import read_dataset
from fsee._report.boundary import explain
from fsee._report.evidence import summary_lines
from fsee._report.files import dataset_lines, dataset_summary
from fsee._tables.boundary_search import BoundarySearch


@options.reads_a_file
def select(
    file: File,
    *,
    target: Target,
    group: Annotated[str | None, options.column("The subject, if rows can share one.")] = None,
    alpha: Annotated[
        float, typer.Option(help="The share of false columns to accept; 0.5 suits prediction.")
    ] = 0.01,
    max_order: options.MaxOrder = None,
    time_budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="For the search, and again for its score."),
    ] = None,
    no_held_out: Annotated[
        bool, typer.Option("--no-held-out", help="Do not score the selection on held-out rows.")
    ] = False,
    bins: Annotated[
        int,
        options.count("The most values that are read as levels, not real numbers.", 2, max=1024),
    ] = 8,
    categorical: Categorical = None,
    ignore: Ignore = None,
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Find the fewest columns that tell all there is to know about the target."""
    require_outputs({"--report": report}, file)
    roles = {"target": target, "group": group}
    table, data, groups = read_dataset(file, reading, roles, categorical, ignore, bins)
    search = BoundarySearch(data, groups, "auto", alpha, max_order, time_budget, jobs, seed, True)
    boundary = search.select() if no_held_out else search.cross_validated(search.select())
    explanation, read = explain(boundary), dataset_lines(table, data, bins=False)
    result = {
        **dataset_summary(table, data),
        "selected_features": [data.schema.names[index] for index in boundary.features],
        **asdict(explanation),
        "held_out": boundary.held_out and boundary.held_out.summary(),
    }

    def write_report(path: Path) -> None:
        from fsee._report.pages import select_page

        select_page(path, boundary, explanation, read)

    finish(as_json, result, [*read, "", *summary_lines(explanation)], Output(report, write_report))
