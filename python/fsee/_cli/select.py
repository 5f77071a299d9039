"""`fsee select`: the Markov boundary of a column."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.options import Bins, Categorical, File, Ignore, Jobs, Json, Report, Seed, Target
from fsee._cli.output import Output, finish, require_outputs
from fsee._cli.reading import read_dataset
from fsee._report.boundary import explain
from fsee._report.evidence import summary_lines
from fsee._report.files import dataset_lines, dataset_summary
from fsee._tables.boundary import find_boundary


@options.reads_a_file
def select(
    file: File,
    *,
    target: Target,
    alpha: Annotated[float, typer.Option(help="The level of each round of tests.")] = 0.01,
    max_order: Annotated[int | None, options.count("The most columns in one interaction.")] = None,
    time_budget: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long the search may take.")
    ] = None,
    bins: Bins = 8,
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
    table, data = read_dataset(file, reading, target, categorical, ignore, bins)
    boundary = find_boundary(data, "auto", alpha, max_order, time_budget, jobs, seed, verbose=True)
    explanation, read = explain(boundary), dataset_lines(table, data)
    result = {
        **dataset_summary(table, data),
        "selected_features": [data.schema.names[index] for index in boundary.features],
        **asdict(explanation),
    }

    def write_report(path: Path) -> None:
        from fsee._report.pages import select_page

        select_page(path, boundary.target.name, boundary.rows, explanation, read)

    finish(as_json, result, [*read, "", *summary_lines(explanation)], Output(report, write_report))
