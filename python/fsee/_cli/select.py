"""`fsee select`: the Markov boundary of a column."""

from dataclasses import asdict, replace
from typing import Annotated, Any

import typer

from fsee._cli import options
from fsee._cli.options import File, Jobs, Json, Report, Seed, Target
from fsee._cli.output import finish, require_outputs
from fsee._cli.reading import read_dataset
from fsee._report.boundary import explain
from fsee._report.commands import select_document
from fsee._report.files import UNRELATED, dataset_lines, dataset_summary
from fsee._tables.boundary_search import BoundarySearch


@options.chooses_columns
def select(
    file: File,
    *,
    target: Target,
    group: options.Group = None,
    time: options.Time = None,
    weight: options.Weight = None,
    independent: options.Independent = False,
    alpha: Annotated[
        float, typer.Option(help="The share of false columns to accept; 0.5 suits prediction.")
    ] = 0.01,
    max_order: options.MaxOrder = None,
    max_features: Annotated[
        int | None, options.count("Keep the best so many columns, significant or not.")
    ] = None,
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
    jobs: Jobs = -1,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
    reading: Any,
) -> None:
    """Find the fewest columns that tell all there is to know about the target."""
    require_outputs({"--report": report}, file)
    roles = {"target": target, "group": group, "time": time, "weight": weight}
    table, data, given = read_dataset(file, reading, roles, bins)
    search = BoundarySearch(
        data,
        replace(given, independent=independent),
        method="auto",
        alpha=alpha,
        max_order=max_order,
        max_features=max_features,
        time_budget=time_budget,
        n_jobs=jobs,
        random_state=seed,
        verbose=True,
    )
    boundary = search.select() if no_held_out else search.cross_validated(search.select())
    explanation, read = explain(boundary), dataset_lines(table, data, bins=False)
    read += [] if boundary.relation or independent else [UNRELATED]
    result = {
        **dataset_summary(table, data),
        "selected_features": [data.schema.names[index] for index in boundary.features],
        **asdict(explanation),
        "relation": boundary.relation,
        "held_out": boundary.held_out and boundary.held_out.summary(),
    }
    finish(as_json, result, select_document(boundary, explanation, read), report)
